/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What `trapguard explain` prints. trapguard(8) lists its keys in JSON. */
#ifndef TOOLS_EXPLAIN_EXPLANATION_H
#define TOOLS_EXPLAIN_EXPLANATION_H

#include "tools/explain/hints.h"
#include "tools/print/stats.h"
#include "tools/path/users.h"

/* Who keeps the record and the history. */
enum tg_watcher {
	TG_NO_WATCHER,
	TG_WATCHED_BY_PLUGIN,
	TG_WATCHED_BY_WATCH,
};

struct tg_explanation {
	enum tg_watcher watcher;
	struct tg_record record;
	GArray *events; /* of struct tg_event */
	struct tg_stats stats; /* zero if the history has nothing on the cable */
	tg_time interval;
	struct tg_evidence ends[TG_ENDS]; /* the record's port, and its peer */
	struct tg_hints hints;
	const struct tg_users *users; /* NULL if the routes are not known */
};

void tg_explanation_print_text(const struct tg_explanation *explanation);
void tg_explanation_print_json(const struct tg_explanation *explanation);

/* A work order, for somebody who has only the text and the hardware. */
void tg_explanation_print_ticket(const struct tg_explanation *explanation);

#endif
