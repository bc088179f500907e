// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A known port that leads to another known node than it should. The cause is on the link that is
 * there.
 */
#include "cable/detect/detector.h"
#include "cable/health.h"
#include "cable/inventory.h"

static void raise_at(struct tg_ledger *ledger, const struct tg_known_cable *known,
		     unsigned int side, tg_time now)
{
	const struct tg_known_end *end = &known->ends[side];
	const struct tg_known_node *node = tg_inventory_node(&ledger->inventory, end->found.guid);
	const struct tg_port port = tg_known_port(end),
			     expected = tg_known_port(&known->ends[!side]);
	struct tg_port peer = node ? node->node.port : (struct tg_port){ 0 };
	struct tg_health *health;

	peer.id = end->found;
	health = tg_expected_health(ledger, &port, &peer, TG_MOST_HEALTHS, now);
	/* Both of the link's ports may be known, and the evidence is to stay that of one. */
	if (health && !tg_cable_has(health->cable, TG_CAUSE_MISWIRED))
		tg_health_raise(ledger, health, TG_CAUSE_MISWIRED, now,
				"\"%.32s\" port %u should lead to \"%.32s\" port %u", port.name,
				port.id.number, expected.name, expected.id.number);
}

static void inspect(struct tg_ledger *ledger, struct tg_known_cable *known, tg_time now)
{
	for (unsigned int side = 0; side < 2 && known->presence == TG_MOVED; side++)
		if (known->ends[side].found.guid)
			raise_at(ledger, known, side, now);
}

static void review(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	const struct tg_end *ends = health->cable->ends;

	for (unsigned int side = 0; side < 2; side++) {
		const struct tg_known_cable *known =
			tg_inventory_cable(&ledger->inventory, ends[side].id);

		if (known && tg_same_port(known->ends[tg_known_side(known, ends[side].id)].found,
					  ends[!side].id))
			return;
	}
	/* A link that we have switched off is still plugged in as it was. */
	if (tg_expected_find(ledger, health->cable))
		tg_health_end(ledger, health, TG_CAUSE_MISWIRED, "it is expected so now", now);
	else if (tg_cable_seen(health->cable) != TG_OFF)
		tg_health_end(ledger, health, TG_CAUSE_MISWIRED, NULL, now);
}

const struct tg_detector tg_detect_miswired = { .inspect = inspect, .review = review };
