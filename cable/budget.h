/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The limit on the links that the policy disables in an hour. */
#ifndef CABLE_BUDGET_H
#define CABLE_BUDGET_H

#include "trap/time.h"

#define TG_BUDGET_MOST 1000

/* The times of the latest disables, in no order. Zeroed at first. */
struct tg_budget {
	tg_time spent[TG_BUDGET_MOST];
	uint32_t count;
};

/* How many of `per_hour` are left, counting those of the last sixty minutes. */
uint32_t tg_budget_left(const struct tg_budget *budget, uint32_t per_hour, tg_time now);
void tg_budget_spend(struct tg_budget *budget, tg_time when);

/* Takes back what was spent at that time, for a disable that came to nothing. */
void tg_budget_refund(struct tg_budget *budget, tg_time when);

#endif
