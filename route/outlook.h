/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the routing engine will make of the fabric once a link is really down. */
#ifndef ROUTE_OUTLOOK_H
#define ROUTE_OUTLOOK_H

#include "route/choice.h"

/* From best to worst. */
enum tg_outlook {
	TG_OUTLOOK_ROUTABLE,
	TG_OUTLOOK_UNSURE,
	TG_OUTLOOK_MAY_LOOP,
	TG_OUTLOOK_FALLS_BACK, /* on another engine */
	TG_OUTLOOK_LOSES_ROUTES, /* this and the rest are certain */
	TG_OUTLOOK_FAILS, /* no engine is left */
};

struct tg_question {
	const struct tg_fabric *fabric;
	bool looped; /* its tables have a credit loop already */
	bool incomplete; /* or lack a route between hosts */
	const struct tg_wishes *wishes; /* the links that are leaving or down count as gone */
	const struct tg_wish *asked;
	bool rehearsal; /* so do those that are rehearsed */
	bool *losers; /* if given, it flags the switches whose hosts would lose routes */
};

enum tg_outlook tg_outlook_of(const struct tg_question *question);

#endif
