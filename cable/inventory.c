// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/inventory.h"

#include "cable/cabling.h"
#include "cable/detect/detector.h"
#include "cable/health.h"
#include "fabric/learn.h"

static bool leads_elsewhere(const struct tg_ledger *ledger, const struct tg_port *port,
			    const struct tg_port *peer)
{
	struct tg_port_snapshot snapshot;

	tg_ledger_look(ledger, port->id, &snapshot);
	return snapshot.linked && !tg_same_port(snapshot.peer.id, peer->id);
}

struct tg_health *tg_expected_health(struct tg_ledger *ledger, const struct tg_port *port,
				     const struct tg_port *peer, uint32_t most, tg_time now)
{
	struct tg_cable *cable = tg_ledger_find_cable(ledger, port->id);
	struct tg_health *health = NULL;

	if (!cable || cable != tg_ledger_find_cable(ledger, peer->id)) {
		if (leads_elsewhere(ledger, port, peer) || leads_elsewhere(ledger, peer, port))
			return NULL;
		cable = tg_cabling_track(
			ledger, &(struct tg_port_snapshot){ *port, *peer, .linked = true }, now);
	}
	if (cable->health || tg_health_make_room(ledger, most, now))
		health = tg_health_get(ledger, cable, 0, now);
	if (health && !tg_cable_causes(cable))
		health->subject = tg_cable_side(cable, port->id);
	ledger->judging.unlisted_so_far += !health && most == TG_MOST_HEALTHS;
	tg_ledger_drop_if_unused(ledger, cable);
	return health;
}

struct tg_health *tg_known_health(struct tg_ledger *ledger, const struct tg_known_cable *known,
				  unsigned int side, uint32_t most, tg_time now)
{
	const struct tg_port port = tg_known_port(&known->ends[side]),
			     peer = tg_known_port(&known->ends[!side]);

	return tg_expected_health(ledger, &port, &peer, most, now);
}

void tg_expected_note(struct tg_ledger *ledger, struct tg_known_cable *known,
		      enum tg_presence presence, tg_time when)
{
	/* Only a sweep can tell where the ports of a moved cable lead. */
	if (!known || when < known->read_at || known->presence == TG_MOVED ||
	    !ledger->judging.compared)
		return;
	known->read_at = when;
	if (known->presence != presence)
		tg_ledger_judge_at(ledger, 0);
	tg_known_set_presence(known, presence, when);
}

/* After anything that may have changed what is expected, whose version was as given. */
static void note_change(struct tg_ledger *ledger, uint32_t version)
{
	ledger->revision += ledger->inventory.version != version;
	tg_ledger_judge_at(ledger, 0);
}

void tg_ledger_observe_training(struct tg_ledger *ledger, struct tg_port_id at,
				struct tg_training training)
{
	struct tg_known_cable *known = tg_inventory_cable(&ledger->inventory, at);
	const uint32_t version = ledger->inventory.version;

	if (known)
		tg_inventory_note_training(&ledger->inventory, known, training);
	note_change(ledger, version);
}

bool tg_ledger_next_untrained(const struct tg_ledger *ledger, uint32_t *cursor,
			      struct tg_port_id *of_node)
{
	while (*cursor < ledger->inventory.cables.high) {
		const struct tg_known_cable *known =
			tg_known_cable_at(&ledger->inventory, (*cursor)++);

		if (known->presence == TG_PRESENT && !known->training.width) {
			*of_node = (struct tg_port_id){ known->ends[0].node->node.port.node_guid,
							known->ends[0].number };
			return true;
		}
	}
	return false;
}

void tg_ledger_learn(struct tg_ledger *ledger, const struct tg_topology *topology,
		     const struct tg_inventory_list *plan, tg_time begun, tg_time now)
{
	struct tg_inventory *inventory = &ledger->inventory;
	const uint32_t version = inventory->version;

	/* What this SM saw before it became master is out of date. */
	for (uint32_t slot = 0; !ledger->judging.compared && slot < inventory->cables.high; slot++)
		tg_known_set_presence(tg_known_cable_at(inventory, slot), TG_UNSEEN, now);
	tg_inventory_learn(inventory, topology, plan, begun, now);
	ledger->judging.swept_at = begun;
	ledger->judging.compared = ledger->reach;
	ledger->judging.phase = TG_JUDGE_HEALTHS;
	ledger->judging.cursor = 0;
	note_change(ledger, version);
}

bool tg_expected_accept(struct tg_ledger *ledger, struct tg_cable *cable, tg_time now)
{
	struct tg_inventory *inventory = &ledger->inventory;
	const uint32_t version = inventory->version;
	const bool gone = tg_cable_has(cable, TG_CAUSE_DOWN);

	for (unsigned int side = 0; side < 2; side++) {
		struct tg_known_cable *known = tg_inventory_cable(inventory, cable->ends[side].id);

		if (known &&
		    (known->presence != TG_PRESENT || tg_cable_has(cable, TG_CAUSE_DEGRADED)))
			tg_inventory_accept(inventory, known, now);
	}
	if (inventory->version == version)
		return false;
	tg_inventory_tidy(inventory);
	for (enum tg_cause cause = 0; cable->health && cause < TG_CAUSES; cause++)
		if (gone || tg_detectors[cause]->review)
			tg_health_end(ledger, cable->health, cause, NULL, now);
	note_change(ledger, version);
	return true;
}

uint32_t tg_ledger_inventory_version(const struct tg_ledger *ledger)
{
	/* With the run, so that a standby does not take another start's for the one that it has. */
	return ledger->inventory.cables.high ?
		       (uint32_t)(ledger->run >> 32) + ledger->inventory.version ?: 1 :
		       0;
}

bool tg_ledger_list_inventory(const struct tg_ledger *ledger, uint32_t *cursor,
			      struct tg_inventory_list *list)
{
	return tg_inventory_list(&ledger->inventory, cursor, list);
}

void tg_ledger_expect(struct tg_ledger *ledger, const struct tg_inventory_list *list)
{
	const uint32_t version = ledger->inventory.version;

	if (!ledger->reach)
		tg_inventory_clear(&ledger->inventory);
	tg_inventory_load(&ledger->inventory, list);
	ledger->judging.compared = false;
	ledger->judging.due = TG_NEVER;
	note_change(ledger, version);
}
