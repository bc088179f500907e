// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/budget.h"

uint32_t tg_budget_left(const struct tg_budget *budget, uint32_t per_hour, tg_time now)
{
	uint32_t recent = 0;

	for (uint32_t i = 0; i < budget->count; i++)
		recent += tg_since(now, budget->spent[i]) < TG_HOUR;
	return recent < per_hour ? per_hour - recent : 0;
}

void tg_budget_spend(struct tg_budget *budget, tg_time when)
{
	uint32_t oldest = 0;

	if (budget->count < TG_BUDGET_MOST) {
		budget->spent[budget->count++] = when;
		return;
	}
	for (uint32_t i = 1; i < budget->count; i++)
		if (budget->spent[i] < budget->spent[oldest])
			oldest = i;
	budget->spent[oldest] = tg_later(budget->spent[oldest], when);
}

void tg_budget_refund(struct tg_budget *budget, tg_time when)
{
	for (uint32_t i = 0; i < budget->count; i++) {
		if (budget->spent[i] == when) {
			budget->spent[i] = budget->spent[--budget->count];
			return;
		}
	}
}
