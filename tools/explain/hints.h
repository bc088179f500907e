/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the readings of a cable's two ends point to, and what to do next. No I/O. */
#ifndef TOOLS_EXPLAIN_HINTS_H
#define TOOLS_EXPLAIN_HINTS_H

#include "cable/record.h"
#include "tools/explain/readings.h"
#include "tools/print/writer.h"
#include "history/stats.h"

/* What is known of the cable, both ends together. */
struct tg_symptoms {
	bool integrity_traps; /* of errors on the wire */
	bool flow_traps; /* of buffers and flow control */
	bool disabled;
	const struct tg_record *record;
	const struct tg_stats *past; /* from the history, or NULL */
	tg_time interval; /* between the readings */
	double max_ber;
	bool has_plan;
	const char *earlier_failure; /* of this very cable in another port, or NULL */
};

struct tg_hint {
	const char *cause, *summary, *advice;
	struct tg_text evidence;
};

/* At least one, the strongest first. */
struct tg_hints {
	size_t count;
	struct tg_hint list[8];
};

struct tg_hints tg_hints(const struct tg_evidence ends[TG_ENDS],
			 const struct tg_symptoms *symptoms);

json_t *tg_hints_json(const struct tg_hints *hints);

#endif
