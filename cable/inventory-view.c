// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Totals and rows from the inventory, which stays as it is. */
#include "cable/detect/down.h"

#define PAGE 1024
#define WORRYING_MISSES 2
#define TRAINING_GRACE TG_MINUTE

static bool is_muted(const struct tg_ledger *ledger, const struct tg_known_cable *known,
		     tg_time now)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, known->spec.ends[0]);

	return cable && tg_cable_is_muted(cable, now);
}

static enum tg_outage outage_of(const struct tg_ledger *ledger, const struct tg_known_cable *known,
				tg_time now)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, known->spec.ends[0]);

	return cable && !tg_cable_is_muted(cable, now) ? tg_cable_outage(cable) : TG_NO_OUTAGE;
}

/* Without its width and speed, neither a link's training nor its errors can be judged. */
static bool is_unread(const struct tg_ledger *ledger, const struct tg_known_cable *known,
		      const struct tg_known_end *end, tg_time now)
{
	return (end->misses >= WORRYING_MISSES && ledger->rules.poll_interval) ||
	       (!known->training.width && tg_since(now, known->changed_at) >= TRAINING_GRACE);
}

static void count_cable(const struct tg_ledger *ledger, const struct tg_known_cable *known,
			tg_time now, struct tg_inventory_summary *summary)
{
	const struct tg_known_end *unread = &known->ends[known->ends[0].misses < WORRYING_MISSES];

	if (known->presence != TG_PRESENT) {
		const enum tg_outage outage = outage_of(ledger, known, now);

		summary->at_hosts_off += outage == TG_OUTAGE_HOST;
		summary->at_gone_switches += outage == TG_OUTAGE_SWITCH;
		return;
	}
	summary->active++;
	if (is_unread(ledger, known, unread, now) && !is_muted(ledger, known, now) &&
	    !summary->unread++)
		summary->unread_port = tg_known_port(unread);
}

static bool withholds_registers(const struct tg_ledger *ledger, const struct tg_known_node *node)
{
	return ledger->rules.registers && node->node.vendor == TG_NVIDIA &&
	       node->device.kind == TG_DEVICE_UNASKED &&
	       tg_inventory_has_found(&ledger->inventory, node) &&
	       (node->device_rests_until ||
		(ledger->poll.silent_devices && ledger->poll.devices_rest_until));
}

static void count_node(const struct tg_ledger *ledger, const struct tg_known_node *node,
		       tg_time now, struct tg_inventory_summary *summary)
{
	bool alarm = false;

	TG_EACH_KNOWN_CABLE (&ledger->inventory, node, known)
		alarm |= outage_of(ledger, known, now) == TG_OUTAGE_SWITCH;
	if (alarm && summary->gone_count++ < TG_MOST_GONE)
		tg_down_describe_switch(ledger, node, &summary->gone[summary->gone_count - 1]);
}

bool tg_ledger_summarize_inventory(const struct tg_ledger *ledger, uint32_t *cursor, tg_time now,
				   struct tg_inventory_summary *summary)
{
	const struct tg_inventory *inventory = &ledger->inventory;
	const uint32_t last =
		ledger->judging.compared ? MAX(inventory->cables.high, inventory->nodes.high) : 0;

	summary->pending = !ledger->judging.compared;
	summary->expected = inventory->cables.used;
	summary->planned = inventory->planned;
	summary->unlisted = last ? inventory->unlearned + ledger->judging.unlisted : 0;
	memcpy(summary->errors, ledger->poll.errors, sizeof(summary->errors));
	for (const uint32_t end = MIN(*cursor + PAGE, last); *cursor < end; ++*cursor) {
		if (*cursor < inventory->cables.high &&
		    tg_known_cable_at(inventory, *cursor)->presence)
			count_cable(ledger, tg_known_cable_at(inventory, *cursor), now, summary);
		if (*cursor < inventory->nodes.high &&
		    tg_known_node_at(inventory, *cursor)->announced_gone)
			count_node(ledger, tg_known_node_at(inventory, *cursor), now, summary);
		if (*cursor < inventory->nodes.high)
			summary->without_registers +=
				withholds_registers(ledger, tg_known_node_at(inventory, *cursor));
	}
	return *cursor < last;
}

bool tg_ledger_next_inactive(const struct tg_ledger *ledger, uint32_t *cursor,
			     G_GNUC_UNUSED tg_time now, struct tg_port_id *id)
{
	while (ledger->judging.compared && *cursor < ledger->inventory.cables.high) {
		const struct tg_known_cable *known =
			tg_known_cable_at(&ledger->inventory, (*cursor)++);

		/* By the host's port, if there is one. */
		if (known->presence > TG_PRESENT) {
			*id = known->spec.ends[1];
			return true;
		}
	}
	return false;
}

bool tg_ledger_next_unread(const struct tg_ledger *ledger, uint32_t *cursor,
			   G_GNUC_UNUSED tg_time now, struct tg_port_id *id)
{
	while (ledger->judging.compared && *cursor / 2 < ledger->inventory.cables.high) {
		const struct tg_known_cable *known =
			tg_known_cable_at(&ledger->inventory, *cursor / 2);
		const unsigned int side = (*cursor)++ % 2;

		if (known->presence == TG_PRESENT &&
		    (known->ends[side].misses || !known->training.width)) {
			*id = known->spec.ends[side];
			return true;
		}
	}
	return false;
}
