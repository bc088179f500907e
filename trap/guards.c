// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/guards.h"

const char *tg_hold_text(enum tg_hold hold)
{
	static const char *const texts[TG_HOLDS] = {
		[TG_HOLD_NONE] = "",
		[TG_HOLD_GONE] = "the port has left the subnet",
		[TG_HOLD_PORT_ZERO] = "port 0 is the switch itself",
		[TG_HOLD_PROTECTED] = "the link is in the protect list",
		[TG_HOLD_SM_LINK] = "it is the SM's own link",
		[TG_HOLD_LAST_PATH] = "it is the last path between the SM and a switch",
		[TG_HOLD_BUDGET] = "max_disables is used up for this hour",
		[TG_HOLD_NO_ROOM] = "there is no room to keep track of another link",
		[TG_HOLD_DRY_RUN] = "dry_run: the link would be disabled",
	};

	return texts[hold];
}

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
	/* Those restored from a file come in any order. */
	for (uint32_t i = 1; i < budget->count; i++)
		if (budget->spent[i] < budget->spent[oldest])
			oldest = i;
	budget->spent[oldest] = tg_later(budget->spent[oldest], when);
}

tg_time tg_release_time(tg_time quiet_since, tg_time delay, unsigned int relapses)
{
	if (!delay)
		return TG_NEVER;
	while (relapses--)
		delay = tg_after(delay, delay);
	return tg_after(quiet_since, delay);
}
