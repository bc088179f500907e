/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the readings of a cable's two ends point to, and what to do next. No I/O. */
#ifndef TOOLS_EXPLAIN_HINTS_H
#define TOOLS_EXPLAIN_HINTS_H

#include <jansson.h>

#include "tools/explain/probe.h"

/* What the plugin knows of the cable, both ends together. */
struct tg_symptoms {
	bool integrity_traps; /* 129 */
	bool flow_traps; /* 130 or 131 */
	bool disabled;
};

/* At least one object with "cause", "summary", "evidence" and "advice", the strongest first. */
json_t *tg_hints(const struct tg_evidence ends[TG_ENDS], const struct tg_symptoms *symptoms);

#endif
