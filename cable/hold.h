/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Why a link is not disabled, or not drained. */
#ifndef CABLE_HOLD_H
#define CABLE_HOLD_H

#include <stdbool.h>

enum tg_hold {
	TG_HOLD_NONE,
	TG_HOLD_GONE,
	TG_HOLD_PORT_ZERO,
	TG_HOLD_PROTECTED,
	TG_HOLD_SM_LINK,
	TG_HOLD_STANDBY_LINK,
	TG_HOLD_UNKNOWN_PEER,
	TG_HOLD_LAST_PATH,
	TG_HOLD_BUDGET,
	TG_HOLD_NO_ROOM,
	TG_HOLD_SWEEP_OFF,
	TG_HOLD_SUSPECT_SWITCH,
	TG_HOLD_SUSPECT_SETTING,
	TG_HOLD_MIN_UPLINKS,
	TG_HOLD_LOSES_ROUTES,
	TG_HOLD_NO_ENGINE,

	TG_HOLD_UNSURE, /* the first that is a doubt */
	TG_HOLD_MAY_LOOP,
	TG_HOLD_FALLS_BACK,
	TG_HOLD_UNDRAINED, /* the last */

	/* Of a drain. */
	TG_HOLD_HOST_LINK,
	TG_HOLD_HAS_HOSTS,
	TG_HOLD_NO_WAY,
	TG_HOLD_NO_DETOURS,
	TG_HOLD_NO_TABLES,

	TG_HOLD_DRY_RUN, /* this and the next say that nothing else holds the link */
	TG_HOLD_OBSERVE,
	TG_HOLDS,
};

/* Whether an operator may override it. */
static inline bool tg_hold_is_doubt(enum tg_hold hold)
{
	return hold >= TG_HOLD_UNSURE && hold <= TG_HOLD_UNDRAINED;
}

static inline bool tg_hold_is_dry_run(enum tg_hold hold)
{
	return hold >= TG_HOLD_DRY_RUN;
}

const char *tg_hold_text(enum tg_hold hold);

#endif
