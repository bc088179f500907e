// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/expected.h"

struct tg_known_cable *tg_expected_at_ends(const struct tg_ledger *ledger,
					   const struct tg_cable *cable)
{
	return tg_inventory_cable(&ledger->inventory, cable->ends[0].id) ?:
		       tg_inventory_cable(&ledger->inventory, cable->ends[1].id);
}

struct tg_known_cable *tg_expected_find(const struct tg_ledger *ledger,
					const struct tg_cable *cable)
{
	struct tg_known_cable *known = tg_inventory_cable(&ledger->inventory, cable->ends[0].id);

	return known == tg_inventory_cable(&ledger->inventory, cable->ends[1].id) ? known : NULL;
}

bool tg_expected_is_missing(const struct tg_ledger *ledger, const struct tg_cable *cable)
{
	const struct tg_known_cable *known = tg_expected_find(ledger, cable);

	return tg_cable_has(cable, TG_CAUSE_DOWN) || (known && known->presence == TG_MISSING);
}

struct tg_port_snapshot tg_expected_snapshot(const struct tg_known_cable *known)
{
	return (struct tg_port_snapshot){ tg_known_port(&known->ends[0]),
					  tg_known_port(&known->ends[1]), .linked = true };
}

void tg_expected_complete(const struct tg_ledger *ledger, struct tg_port_snapshot *snapshot)
{
	const struct tg_port_id id = snapshot->port.id;
	const struct tg_known_cable *known = tg_inventory_cable(&ledger->inventory, id);
	const struct tg_cable *other;
	struct tg_port peer;

	if (!known || known->presence == TG_MOVED || snapshot->peer.id.guid)
		return;
	peer = tg_known_port(&known->ends[!tg_known_side(known, id)]);
	other = tg_ledger_find_cable(ledger, peer.id);
	/* That port may have moved, and then have been switched off where it is now. */
	if (!other || other == tg_ledger_find_cable(ledger, id) ||
	    !other->ends[!tg_cable_side(other, peer.id)].id.guid)
		snapshot->peer = peer;
}
