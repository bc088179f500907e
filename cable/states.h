/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The administrative states of a cable, and the one table by which they change.
 * docs/architecture.md has its diagram.
 */
#ifndef CABLE_STATES_H
#define CABLE_STATES_H

#include "cable/record.h"
#include "route/avoidance.h"

enum tg_admin_state {
	TG_ADMIN_IN_SERVICE,
	TG_ADMIN_DRAINED, /* by order, routes keep off the link */
	TG_ADMIN_PROVING, /* it is released, and has yet to show that it is sound */
	TG_ADMIN_RETURNING, /* the drain has ended, and the routes are not back yet */

	/* The link is on, and is to be disabled. */
	TG_ADMIN_CHECKING, /* whether the routing engine can do without it */
	TG_ADMIN_DRAINING, /* it can, so all its traffic leaves */
	TG_ADMIN_HELD, /* it has been off before, and now a guard says no */

	TG_ADMIN_DISABLING, /* a Set may have reached the port, which has yet to confirm it */
	TG_ADMIN_DISABLED,
	TG_ADMIN_VERIFYING, /* it was ordered off once more, so the port is read again */
	TG_ADMIN_ENABLING,
	TG_ADMIN_CANCELLING, /* it was released while a Set may have reached the port */

	/* No record has it as disabled, and its ports are read. */
	TG_ADMIN_SEARCHING, /* for a release */
	TG_ADMIN_CONFIRMING, /* since a sweep has found one of them disabled */
	TG_ADMIN_STATES,
};

enum tg_admin_input {
	TG_ON_DRAIN,
	TG_ON_END_DRAIN,
	TG_ON_PROVE,
	TG_ON_PROVEN,
	TG_ON_ROUTES_BACK,
	TG_ON_DISABLE,
	TG_ON_ROUTABLE,
	TG_ON_UNROUTABLE,
	TG_ON_HOLD,
	TG_ON_SET,
	TG_ON_READ_OFF,
	TG_ON_READ_ON,
	TG_ON_RELEASE,
	TG_ON_SEARCH,
	TG_ON_FOUND,
	TG_ON_SWITCH_REPLACED,
	TG_ON_RESTORE,
	TG_ON_CLOSE,
	TG_ADMIN_INPUTS,
};

/* What follows from a state. */
struct tg_state_row {
	enum tg_use wanted, seen;
	enum tg_avoid avoid; /* the least that routing is asked for */
	bool reliable; /* directed routes may count on the link */
};

extern const struct tg_state_row tg_admin_states[TG_ADMIN_STATES];

/* An input for which the table has no row leaves the state as it is. */
enum tg_admin_state tg_admin_next(enum tg_admin_state state, enum tg_admin_input input);

#endif
