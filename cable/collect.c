// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Hands the history what each cable has counted since it last asked. */
#include <string.h>

#include "cable/tables.h"

#define SLOTS_PER_PAGE 1024

static void take_traps(struct tg_ledger *ledger, const struct tg_meter *meter, uint64_t *traps)
{
	uint64_t *collected = ledger->report_counts[tg_meter_slot(ledger, meter)].collected;

	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++) {
		traps[signal] = meter->counts[signal] - collected[signal];
		collected[signal] = meter->counts[signal];
	}
}

static void take_health(struct tg_health *health, uint64_t totals[TG_TOTALS])
{
	if (health->flaps >= health->collected_flaps)
		totals[TG_TOTAL_LOSSES] = health->flaps - health->collected_flaps;
	else
		totals[TG_TOTAL_FORGIVEN] = health->collected_flaps - health->flaps;
	health->collected_flaps = health->flaps;
	memcpy(&totals[TG_TOTAL_ERRORS], health->uncollected, sizeof(health->uncollected));
	memset(health->uncollected, 0, sizeof(health->uncollected));
}

static bool take(struct tg_ledger *ledger, const struct tg_cable *cable,
		 struct tg_cable_totals *taken)
{
	static const uint64_t none[TG_TOTALS];
	const struct tg_end *port = &cable->ends[!cable->ends[0].id.guid];
	const struct tg_end *peer = &cable->ends[!!cable->ends[0].id.guid];

	memset(taken->totals, 0, sizeof(taken->totals));
	if (port->meter)
		take_traps(ledger, port->meter, &taken->totals[TG_TOTAL_TRAPS]);
	if (peer->meter)
		take_traps(ledger, peer->meter, &taken->totals[TG_TOTAL_PEER_TRAPS]);
	if (cable->health)
		take_health(cable->health, taken->totals);
	if (!memcmp(taken->totals, none, sizeof(none)))
		return false;
	tg_end_read(port, &taken->port);
	tg_end_read(peer, &taken->peer);
	return true;
}

void tg_ledger_collect(struct tg_ledger *ledger, struct tg_collection *collection)
{
	const uint32_t end = collection->cursor + SLOTS_PER_PAGE;

	if (!collection->cursor)
		ledger->counting = TG_COLLECTED;
	collection->count = 0;
	while (collection->cursor < end && collection->cursor < ledger->cables.high &&
	       collection->count < TG_COLLECTION_PAGE) {
		const struct tg_cable *cable = tg_cable_at(ledger, collection->cursor++);

		collection->count += take(ledger, cable, &collection->cables[collection->count]);
		collection->noisy |= tg_meter_is_noisy(cable->ends[0].meter) ||
				     tg_meter_is_noisy(cable->ends[1].meter);
	}
	collection->done = collection->cursor >= ledger->cables.high;
}
