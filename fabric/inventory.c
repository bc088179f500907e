// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "fabric/inventory.h"

#include <inttypes.h>
#include <stdlib.h>

#include "fabric/names.h"

#define MOST_ADAPTERS 64 /* more of one name are not one host */
#define PAGE 1024

struct tg_inventory_list tg_inventory_list_empty(void)
{
	return (struct tg_inventory_list){ g_array_new(FALSE, FALSE, sizeof(struct tg_node)),
					   g_array_new(FALSE, FALSE, sizeof(struct tg_cable_spec)),
					   g_array_new(FALSE, FALSE, sizeof(struct tg_serial)) };
}

void tg_inventory_list_clear(struct tg_inventory_list *list)
{
	g_array_unref(list->nodes);
	g_array_unref(list->cables);
	g_array_unref(list->serials);
}

static struct tg_port_id key_of(const void *table, uint32_t slot)
{
	return (struct tg_port_id){ ((const struct tg_known_node *)table)[slot].node.port.id.guid,
				    0 };
}

void tg_inventory_init(struct tg_inventory *inventory, struct tg_arena *arena)
{
	tg_pool_init(&inventory->nodes, sizeof(struct tg_known_node), TG_MOST_KNOWN_NODES, arena);
	tg_pool_init(&inventory->cables, sizeof(struct tg_known_cable), TG_MOST_KNOWN_CABLES,
		     arena);
	tg_index_init(&inventory->index, inventory->nodes.slots, TG_MOST_KNOWN_NODES, arena);
	TG_TAKE(arena, inventory->serials, TG_MOST_SERIALS);
}

struct tg_known_node *tg_inventory_node(const struct tg_inventory *inventory, uint64_t guid)
{
	const uint32_t slot =
		tg_index_find(&inventory->index, key_of, (struct tg_port_id){ guid, 0 });

	return slot == TG_NO_SLOT ? NULL : tg_known_node_at(inventory, slot);
}

/* NULL if the node has no such port. */
static uint32_t *socket_of(const struct tg_known_node *node, unsigned int number)
{
	if (!node || !number)
		return NULL;
	if (tg_known_is_switch(node))
		return number <= node->node.last_port ? &node->cables[number] : NULL;
	return number == node->node.port.id.number ? node->cables : NULL;
}

struct tg_known_cable *tg_known_node_cable(const struct tg_inventory *inventory,
					   const struct tg_known_node *node, unsigned int number)
{
	const uint32_t *socket = socket_of(node, number);

	return socket && *socket ? tg_known_cable_at(inventory, *socket - 1) : NULL;
}

struct tg_known_cable *tg_inventory_cable(const struct tg_inventory *inventory,
					  struct tg_port_id port)
{
	return tg_known_node_cable(inventory, tg_inventory_node(inventory, port.guid), port.number);
}

static void enter(struct tg_inventory *inventory, const struct tg_known_node *node)
{
	const uint32_t slot = node - tg_known_node_at(inventory, 0);

	tg_index_set(&inventory->index, key_of, key_of(inventory->nodes.slots, slot), slot);
	inventory->version++;
}

static void take_out(struct tg_inventory *inventory, const struct tg_known_node *node)
{
	tg_index_remove(&inventory->index, key_of,
			(struct tg_port_id){ node->node.port.id.guid, 0 });
}

struct tg_known_node *tg_inventory_add_node(struct tg_inventory *inventory,
					    const struct tg_node *node)
{
	/* A switch may be split into more ports later. Its map of local ports follows its cables.
	 */
	const bool is_switch = node->port.type == TG_NODE_SWITCH;
	uint32_t *cables =
		calloc(1, is_switch ? (UINT8_MAX + 1) * sizeof(*cables) + TG_LOCAL_PORTS :
				      sizeof(*cables));
	struct tg_known_node *known = cables ? tg_pool_take(&inventory->nodes) : NULL;

	if (!known) {
		free(cables);
		return NULL;
	}
	*known = (struct tg_known_node){ *node, cables, .host = known };
	known->device.port_map = is_switch ? (uint8_t *)(cables + UINT8_MAX + 1) : NULL;
	enter(inventory, known);
	return known;
}

void tg_inventory_replace_node(struct tg_inventory *inventory, struct tg_known_node *known,
			       const struct tg_node *node)
{
	take_out(inventory, known);
	known->node.port = node->port;
	known->has_answered = false;
	tg_device_forget(&known->device);
	enter(inventory, known);
	for (unsigned int number = 1; number <= known->node.last_port; number++) {
		struct tg_known_cable *cable = tg_known_node_cable(inventory, known, number);

		for (unsigned int side = 0; cable && side < 2; side++)
			cable->spec.ends[side].guid = cable->ends[side].node->node.port.id.guid;
	}
}

void tg_inventory_drop_cable(struct tg_inventory *inventory, struct tg_known_cable *cable)
{
	for (struct tg_known_end *end = cable->ends; end < cable->ends + 2; end++) {
		end->node->cables[tg_known_is_switch(end->node) ? end->number : 0] = 0;
		end->node->cable_count--;
	}
	inventory->planned -= cable->spec.planned;
	tg_pool_return(&inventory->cables, cable);
	inventory->version++;
}

struct tg_known_cable *tg_inventory_add_cable(struct tg_inventory *inventory,
					      struct tg_cable_spec spec)
{
	const struct tg_port_id ids[] = { spec.ends[0], spec.ends[1] };
	struct tg_known_node *nodes[] = { tg_inventory_node(inventory, ids[0].guid),
					  tg_inventory_node(inventory, ids[1].guid) };
	uint32_t *sockets[] = { socket_of(nodes[0], ids[0].number),
				socket_of(nodes[1], ids[1].number) };
	struct tg_known_cable *cable;

	if (!nodes[0] || !nodes[1] || !sockets[0] || !sockets[1] || sockets[0] == sockets[1])
		return NULL;
	for (unsigned int side = 0; side < 2; side++)
		if (*sockets[side])
			tg_inventory_drop_cable(inventory,
						tg_known_cable_at(inventory, *sockets[side] - 1));
	cable = tg_pool_take(&inventory->cables);
	if (!cable)
		return NULL;
	cable->spec = spec;
	inventory->planned += spec.planned;
	for (unsigned int side = 0; side < 2; side++) {
		const unsigned int from = side ^ !tg_known_is_switch(nodes[0]);

		cable->spec.ends[side] = ids[from];
		cable->ends[side] =
			(struct tg_known_end){ .node = nodes[from], .number = ids[from].number };
		*sockets[from] = cable - tg_known_cable_at(inventory, 0) + 1;
		nodes[from]->cable_count++;
	}
	inventory->version++;
	return cable;
}

static void drop_node(struct tg_inventory *inventory, struct tg_known_node *node)
{
	take_out(inventory, node);
	free(node->cables);
	tg_pool_return(&inventory->nodes, node);
}

void tg_inventory_clear(struct tg_inventory *inventory)
{
	for (uint32_t slot = 0; slot < inventory->nodes.high; slot++)
		if (tg_known_node_at(inventory, slot)->cables)
			drop_node(inventory, tg_known_node_at(inventory, slot));
	tg_pool_empty(&inventory->nodes);
	tg_pool_empty(&inventory->cables);
	inventory->planned = inventory->serial_count = 0;
	inventory->version++;
}

/* By the host's name, which a plan may have in another letter case, or else by the card that the
 * port is on. */
static void join_host(GHashTable *hosts, struct tg_known_node *node)
{
	const struct tg_port *port = &node->node.port;
	const size_t length = tg_host_name_length(port);
	char *key = length ? g_ascii_strdown(port->name, (gssize)length) :
			     g_strdup_printf(" %" PRIx64, tg_node_guid(port));
	struct tg_known_node *first = g_hash_table_lookup(hosts, key), *last = first;
	unsigned int count = 1;

	for (; last && last->next_of_host; last = last->next_of_host)
		count++;
	if (last && count < MOST_ADAPTERS) {
		last->next_of_host = node;
		node->host = first;
	}
	g_hash_table_insert(hosts, key, first ?: node);
}

void tg_inventory_tidy(struct tg_inventory *inventory)
{
	g_autoptr(GHashTable) hosts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (uint32_t slot = 0; slot < inventory->nodes.high; slot++) {
		struct tg_known_node *node = tg_known_node_at(inventory, slot);

		/* One that is plugged in where a plan has another is needed for its name. */
		if (node->cables && !node->cable_count &&
		    !(inventory->planned && tg_inventory_has_found(inventory, node)))
			drop_node(inventory, node);
		if (!node->cables)
			continue;
		node->host = node;
		node->next_of_host = NULL;
		if (!tg_known_is_switch(node))
			join_host(hosts, node);
	}
}

bool tg_inventory_list(const struct tg_inventory *inventory, uint32_t *cursor,
		       struct tg_inventory_list *list)
{
	const uint32_t last = MAX(inventory->nodes.high, inventory->cables.high);

	if (!*cursor)
		g_array_append_vals(list->serials, inventory->serials, inventory->serial_count);
	for (const uint32_t end = MIN(*cursor + PAGE, last); *cursor < end; ++*cursor) {
		if (*cursor < inventory->nodes.high && tg_known_node_at(inventory, *cursor)->cables)
			g_array_append_val(list->nodes, tg_known_node_at(inventory, *cursor)->node);
		if (*cursor < inventory->cables.high &&
		    tg_known_cable_at(inventory, *cursor)->ends[0].node)
			g_array_append_val(list->cables,
					   tg_known_cable_at(inventory, *cursor)->spec);
	}
	return *cursor < last;
}

void tg_inventory_load(struct tg_inventory *inventory, const struct tg_inventory_list *list)
{
	for (guint i = 0; i < list->nodes->len; i++) {
		const struct tg_node *node = &g_array_index(list->nodes, struct tg_node, i);

		if (!tg_inventory_node(inventory, node->port.id.guid))
			tg_inventory_add_node(inventory, node);
	}
	for (guint i = 0; i < list->cables->len; i++)
		tg_inventory_add_cable(inventory,
				       g_array_index(list->cables, struct tg_cable_spec, i));
	for (guint i = 0; i < list->serials->len; i++)
		tg_inventory_add_serial(inventory,
					&g_array_index(list->serials, struct tg_serial, i));
	tg_inventory_tidy(inventory);
}

void tg_inventory_add_serial(struct tg_inventory *inventory, const struct tg_serial *serial)
{
	struct tg_serial *serials = inventory->serials;
	uint32_t old = 0;

	while (old < inventory->serial_count && !(tg_same_port(serials[old].at, serial->at) &&
						  !strcmp(serials[old].number, serial->number)))
		old++;
	if (old == TG_MOST_SERIALS)
		old = 0;
	inventory->serial_count += old == inventory->serial_count;
	memmove(&serials[old], &serials[old + 1],
		(inventory->serial_count - old - 1) * sizeof(*serials));
	serials[inventory->serial_count - 1] = *serial;
	inventory->version++;
}

void tg_known_set_presence(struct tg_known_cable *cable, enum tg_presence presence, tg_time now)
{
	const enum tg_presence was = cable->presence;

	cable->presence = presence;
	if (was == presence || (was == TG_IDLE && presence == TG_MISSING) ||
	    (was == TG_MISSING && presence == TG_IDLE))
		return;
	cable->changed_at = now;
	cable->training = (struct tg_training){ 0 };
	if (presence == TG_PRESENT)
		cable->modules = cable->modules ?: TG_MODULES_MAY_BE_NEW;
	for (struct tg_known_end *end = cable->ends; end < cable->ends + 2; end++) {
		tg_tally_restart(&end->tally);
		end->misses = 0;
		end->high_ber = false;
		end->node->silent_until = 0;
	}
}

void tg_inventory_note_training(struct tg_inventory *inventory, struct tg_known_cable *cable,
				struct tg_training training)
{
	struct tg_cable_spec *spec = &cable->spec;

	if (cable->presence != TG_PRESENT || !training.width || !training.speed)
		return;
	training.fec = cable->training.fec;
	cable->training = training;
	if (training.width <= spec->width && training.speed <= spec->speed)
		return;
	spec->width = MAX(spec->width, training.width);
	spec->speed = MAX(spec->speed, training.speed);
	spec->accepted = false;
	inventory->version++;
}
