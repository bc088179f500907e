/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the routing engine will make of the fabric once a link is really down. */
#ifndef ROUTE_ROUTABILITY_H
#define ROUTE_ROUTABILITY_H

#include "route/choice.h"

/* From best to worst. */
enum tg_routability {
	TG_ROUTABILITY_ROUTABLE,
	TG_ROUTABILITY_UNSURE,
	TG_ROUTABILITY_MAY_LOOP,
	TG_ROUTABILITY_FALLS_BACK, /* on another engine */
	TG_ROUTABILITY_LOSES_ROUTES, /* this and the rest are certain */
	TG_ROUTABILITY_FAILS, /* no engine is left */
};

struct tg_question {
	const struct tg_topology *topology;
	const struct tg_avoidances *avoidances; /* links that are leaving or down count as gone */
	const struct tg_avoidance *asked;
	bool dry_run; /* so do those that a dry run would have disabled */
	bool *losers; /* if given, it flags the switches whose hosts would lose routes */
};

enum tg_routability tg_routability_of(const struct tg_question *question);

#endif
