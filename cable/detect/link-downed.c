// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/detect/link-downed.h"

#include "cable/detect/flapping.h"
#include "cable/health.h"
#include "cable/inventory.h"

#define MOST_LOSSES 1000000 /* in one reading */

static bool was_cleared(const struct tg_known_end *end, const struct tg_counts *counts)
{
	return (uint32_t)counts->link_downed < end->link_downed || counts->packets < end->packets;
}

/*
 * A loss counts at both ends, and a reboot only at the end that stays on. So if either end may have
 * been reset, the smaller count is the cable's. One that has stopped at 255 says nothing.
 */
static uint32_t losses_of(const struct tg_known_cable *known,
			  const struct tg_counts *const counts[2])
{
	uint32_t least = UINT32_MAX, most = 0;
	bool steady = known->changed_at <= known->downed_at;

	for (unsigned int side = 0; side < 2; side++) {
		const struct tg_known_end *end = &known->ends[side];
		const bool cleared = was_cleared(end, counts[side]);
		const uint32_t grown =
			cleared ? 0 : (uint32_t)counts[side]->link_downed - end->link_downed;

		steady &= !cleared;
		most = MAX(most, grown);
		if (cleared || counts[side]->link_downed != UINT8_MAX)
			least = MIN(least, grown);
	}
	return MIN(steady ? most : MIN(least, most), MOST_LOSSES);
}

/* They are taken to be spread evenly, so that those of a long gap do not all look recent. */
static void add_losses(struct tg_ledger *ledger, struct tg_health *health, uint32_t losses,
		       tg_time since, tg_time now)
{
	const tg_time gap = tg_since(now, since) / losses;

	if (health->lost_at < since || losses > 1)
		tg_ledger_say(ledger, TG_EVENT_DOWN, health->cable, health->subject, now,
			      "the link was lost %u %s, and is back", losses,
			      losses == 1 ? "time" : "times");
	health->flaps += losses - MIN(losses, TG_MOST_FLAPS);
	for (uint32_t left = MIN(losses, TG_MOST_FLAPS); left--;)
		health->losses[health->flaps++ % TG_MOST_FLAPS] = now - left * gap;
	tg_flaps_judge(ledger, health, now);
}

void tg_link_downed_observe(struct tg_ledger *ledger, struct tg_known_cable *known,
			    const struct tg_counts *const counts[2], tg_time now)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, known->spec.ends[0]);
	const bool in_use = !cable || tg_cable_is_in_use(cable);
	const uint32_t losses = known->downed_at && in_use ? losses_of(known, counts) : 0;
	struct tg_health *health =
		losses ? tg_known_health(ledger, known, 0, TG_MOST_HEALTHS, now) : NULL;

	if (health)
		add_losses(ledger, health, losses, known->downed_at, now);
	known->downed_at = in_use ? now : 0;
	for (unsigned int side = 0; side < 2; side++) {
		known->ends[side].link_downed = counts[side]->link_downed;
		known->ends[side].packets = counts[side]->packets;
	}
}
