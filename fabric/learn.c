// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/learn.h"

#include <string.h>

#include "fabric/names.h"
#include "fabric/planned.h"

static guint hash_name(gconstpointer port)
{
	return g_str_hash(((const struct tg_port *)port)->name);
}

/* Both ports of a card have its name. */
static gboolean is_namesake(gconstpointer left, gconstpointer right)
{
	const struct tg_port *a = left, *b = right;

	return a->type == b->type && a->id.number == b->id.number && !strcmp(a->name, b->name);
}

/* From a name to its node, or to NULL if several have it. */
static GHashTable *index_names(const struct tg_inventory *inventory)
{
	GHashTable *names = g_hash_table_new(hash_name, is_namesake);

	for (uint32_t slot = 0; slot < inventory->nodes.high; slot++) {
		struct tg_known_node *known = tg_known_node_at(inventory, slot);
		struct tg_port *port = &known->node.port;

		if (tg_known_is_switch(known) ? *port->name != '\0' : tg_host_name_length(port) > 0)
			g_hash_table_insert(names, port,
					    g_hash_table_contains(names, port) ? NULL : known);
	}
	return names;
}

/* What was read by its old LID since then may have been another node's. */
static void restart_tallies(const struct tg_inventory *inventory, const struct tg_known_node *known)
{
	for (unsigned int number = 1; number <= known->node.last_port; number++) {
		struct tg_known_cable *cable = tg_known_node_cable(inventory, known, number);

		for (unsigned int side = 0; cable && side < 2; side++)
			tg_tally_restart(&cable->ends[side].tally);
	}
}

/* A booting host has its maker's description, which must not part it from its other adapters. */
static void refresh(struct tg_inventory *inventory, struct tg_known_node *known,
		    const struct tg_node *node)
{
	struct tg_port *port = &known->node.port;

	if (*node->port.name && strcmp(port->name, node->port.name) &&
	    (tg_host_name_length(&node->port) || !tg_host_name_length(port))) {
		memcpy(port->name, node->port.name, sizeof(port->name));
		inventory->version++;
	}
	if (tg_known_is_switch(known))
		known->node.last_port = MAX(known->node.last_port, node->last_port);
	/* Its firmware may have changed while it was away. */
	if (known->last_sweep + 1 != inventory->sweep) {
		known->has_answered = false;
		tg_device_forget(&known->device);
	}
	if (port->lid != node->port.lid)
		restart_tallies(inventory, known);
	known->node.vendor = node->vendor;
	port->panel = node->port.panel;
	known->last_sweep = inventory->sweep;
	known->announced_gone = false;
	port->lid = node->port.lid;
	port->lmc = node->port.lmc;
}

static void add_node(struct tg_inventory *inventory, GHashTable *names, const struct tg_node *node)
{
	struct tg_known_node *known = g_hash_table_lookup(names, &node->port);

	if (known && !tg_inventory_has_found(inventory, known))
		tg_inventory_replace_node(inventory, known, node);
	else if ((known = tg_inventory_add_node(inventory, node)))
		known->first_sweep = inventory->sweep;
	if (known)
		refresh(inventory, known, node);
}

/* In an SM, a node with no LID is from a later sweep, which has yet to read its name. */
static void learn_nodes(struct tg_inventory *inventory, const struct tg_topology *topology)
{
	const struct tg_node *const end = topology->nodes + topology->node_count;
	g_autoptr(GHashTable) names = NULL;
	bool any_new = false;

	for (const struct tg_node *node = topology->nodes; node < end; node++) {
		struct tg_known_node *known = tg_inventory_node(inventory, node->port.id.guid);

		if (known)
			refresh(inventory, known, node);
		any_new |= !known;
	}
	if (!any_new)
		return;
	names = index_names(inventory);
	for (const struct tg_node *node = topology->nodes; node < end; node++)
		if ((node->port.lid || topology->complete) &&
		    !tg_inventory_node(inventory, node->port.id.guid))
			add_node(inventory, names, node);
}

static void find_moved(struct tg_inventory *inventory, struct tg_known_cable *cable,
		       struct tg_port_id port, struct tg_port_id peer, tg_time now)
{
	if (!cable)
		return;
	cable->ends[tg_known_side(cable, port)].found = peer;
	cable->last_sweep = inventory->sweep;
	tg_known_set_presence(cable, TG_MOVED, now);
}

static bool is_planned(const struct tg_known_cable *cable)
{
	return cable && cable->spec.planned;
}

static void note_link(struct tg_inventory *inventory, struct tg_known_cable *cable,
		      const struct tg_found_link *link, tg_time begun, tg_time now)
{
	cable->last_sweep = inventory->sweep;
	if (cable->read_at <= begun || cable->presence == TG_UNSEEN || cable->presence == TG_MOVED)
		tg_known_set_presence(cable, link->active ? TG_PRESENT : TG_IDLE, now);
	if (link->active)
		tg_inventory_note_training(inventory, cable, link->training);
}

static void learn_link(struct tg_inventory *inventory, const struct tg_found_link *link,
		       tg_time begun, tg_time now)
{
	const struct tg_known_node *a = tg_inventory_node(inventory, link->ends[0].guid);
	const struct tg_known_node *b = tg_inventory_node(inventory, link->ends[1].guid);
	struct tg_known_cable *cable = tg_known_node_cable(inventory, a, link->ends[0].number);
	struct tg_known_cable *other = tg_known_node_cable(inventory, b, link->ends[1].number);

	/* A link whose far end is silent is up, so it is not missing. Its counters will be unread.
	 */
	if (!link->ends[1].guid) {
		if (cable && cable->last_sweep != inventory->sweep)
			note_link(inventory, cable, link, begun, now);
		return;
	}
	if (cable != other && a && b &&
	    (is_planned(cable) || is_planned(other) ||
	     MAX(a->first_sweep, b->first_sweep) != inventory->sweep)) {
		find_moved(inventory, cable, link->ends[0], link->ends[1], now);
		find_moved(inventory, other, link->ends[1], link->ends[0], now);
		return;
	}
	if (!cable || cable != other)
		cable = tg_inventory_add_cable(
			inventory,
			(struct tg_cable_spec){ .ends = { link->ends[0], link->ends[1] } });
	if (!cable) {
		inventory->unlearned +=
			(a && b) || inventory->nodes.used == inventory->nodes.capacity;
		return;
	}
	note_link(inventory, cable, link, begun, now);
}

void tg_inventory_learn(struct tg_inventory *inventory, const struct tg_topology *topology,
			const struct tg_inventory_list *plan, tg_time begun, tg_time now)
{
	const uint32_t version = inventory->version;
	struct tg_known_cable *const first = tg_known_cable_at(inventory, 0);

	inventory->sweep++;
	inventory->unlearned = 0;
	for (struct tg_known_cable *cable = first; cable < first + inventory->cables.high; cable++)
		if (cable->presence == TG_MOVED)
			cable->ends[0].found = cable->ends[1].found = (struct tg_port_id){ 0 };
	learn_nodes(inventory, topology);
	if (plan)
		tg_inventory_follow_plan(inventory, plan);
	for (uint32_t i = 0; i < topology->link_count; i++)
		learn_link(inventory, &topology->links[i], begun, now);
	for (struct tg_known_cable *cable = first; cable < first + inventory->cables.high; cable++)
		if (cable->ends[0].node && cable->last_sweep != inventory->sweep)
			tg_known_set_presence(cable, TG_MISSING, now);
	if (inventory->version != version)
		tg_inventory_tidy(inventory);
}

/* Each link that takes the place of an expected cable may leave another's port with none. */
static void accept_move(struct tg_inventory *inventory, struct tg_known_cable *cable, tg_time now)
{
	const struct tg_cable_spec links[] = {
		{ .ends = { cable->spec.ends[0], cable->ends[0].found } },
		{ .ends = { cable->spec.ends[1], cable->ends[1].found } }
	};

	tg_inventory_drop_cable(inventory, cable);
	for (const struct tg_cable_spec *link = links; link < links + 2; link++) {
		struct tg_known_cable *added = tg_inventory_cable(inventory, link->ends[1]) ?
						       NULL :
						       tg_inventory_add_cable(inventory, *link);

		if (added)
			tg_known_set_presence(added, TG_PRESENT, now);
	}
}

void tg_inventory_accept(struct tg_inventory *inventory, struct tg_known_cable *cable, tg_time now)
{
	if (cable->presence != TG_PRESENT) {
		accept_move(inventory, cable, now);
		return;
	}
	cable->spec.width = cable->training.width;
	cable->spec.speed = cable->training.speed;
	cable->spec.accepted = true;
	inventory->version++;
}
