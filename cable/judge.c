// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Goes through the causes that follow from the inventory: first it ends those that no longer hold,
 * and then it raises those that do.
 */
#include "cable/detect/detector.h"
#include "cable/health.h"

#define SLOTS_PER_STEP 1024

static void review(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	if (!health->cable || !tg_cable_causes(health->cable))
		return;
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		if (tg_detectors[cause]->review && tg_cable_has(health->cable, cause))
			tg_detectors[cause]->review(ledger, health, now);
	/* Its link may be back, so that its clean time runs again. */
	tg_health_schedule(ledger, health);
}

static void inspect(struct tg_ledger *ledger, struct tg_known_cable *known, tg_time now)
{
	for (enum tg_cause cause = 0; known->presence && cause < TG_CAUSES; cause++)
		if (tg_detectors[cause]->inspect)
			tg_detectors[cause]->inspect(ledger, known, now);
}

static void end_pass(struct tg_ledger *ledger)
{
	struct tg_judging *judging = &ledger->judging;

	TG_ALL_ADMINS (ledger, admin)
		if (admin->state == TG_ADMIN_PROVING)
			tg_ledger_schedule(ledger, admin, 0);
	judging->unlisted = judging->unlisted_so_far;
	judging->due = judging->next;
}

bool tg_ledger_judge(struct tg_ledger *ledger, G_GNUC_UNUSED uint32_t *cursor, tg_time now)
{
	struct tg_judging *judging = &ledger->judging;
	const bool healths = judging->phase == TG_JUDGE_HEALTHS;
	const struct tg_pool *pool = healths ? &ledger->healths : &ledger->inventory.cables;
	const uint32_t end = MIN(judging->cursor + SLOTS_PER_STEP, pool->high),
		       events = ledger->event_count;

	if (!tg_is_due(judging->due, now))
		return false;
	if (healths && !judging->cursor) {
		judging->next = TG_NEVER;
		judging->unlisted_so_far = 0;
	}
	/* It stops at each event, so that the caller can take it. */
	while (judging->cursor < end && ledger->event_count == events)
		if (healths)
			review(ledger, tg_health_at(ledger, judging->cursor++), now);
		else
			inspect(ledger, tg_known_cable_at(&ledger->inventory, judging->cursor++),
				now);
	if (judging->cursor < pool->high)
		return true;
	judging->cursor = 0;
	judging->phase = healths ? TG_JUDGE_CABLES : TG_JUDGE_HEALTHS;
	if (!healths)
		end_pass(ledger);
	return healths;
}
