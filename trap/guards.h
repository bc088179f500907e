/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The reasons not to disable a link, and the arithmetic of those that need no subnet. */
#ifndef TRAP_GUARDS_H
#define TRAP_GUARDS_H

#include "trap/time.h"

enum tg_hold {
	TG_HOLD_NONE,
	TG_HOLD_GONE,
	TG_HOLD_PORT_ZERO,
	TG_HOLD_PROTECTED,
	TG_HOLD_SM_LINK,
	TG_HOLD_LAST_PATH,
	TG_HOLD_BUDGET,
	TG_HOLD_NO_ROOM,
	TG_HOLD_DRY_RUN,
	TG_HOLDS,
};

const char *tg_hold_text(enum tg_hold hold);

#define TG_BUDGET_MOST 1000

/* The times of the latest disables. Zeroed at first. */
struct tg_budget {
	tg_time spent[TG_BUDGET_MOST];
	uint32_t count;
};

/* How many of `per_hour` are left, counting those of the last sixty minutes. */
uint32_t tg_budget_left(const struct tg_budget *budget, uint32_t per_hour, tg_time now);
void tg_budget_spend(struct tg_budget *budget, tg_time when);

/* When a link that has been quiet since `quiet_since` is enabled again; `delay` 0 means never. */
tg_time tg_release_time(tg_time quiet_since, tg_time delay, unsigned int relapses);

#endif
