// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/path/tables.h"

#include "service/control/request.h"
#include "tools/mad/blocks.h"

enum block_state {
	UNASKED,
	ASKED,
	KNOWN,
};

struct table {
	uint8_t *states; /* enum block_state */
	uint8_t *ports; /* by LID */
};

struct tg_tables {
	const struct tg_subnet *subnet;
	enum {
		FROM_PLUGIN,
		PORT_CLOSED,
		PORT_OPEN,
		PORT_FAILED,
	} source;
	size_t blocks; /* of each table */
	struct table *of; /* by node */
	GArray *missed; /* of struct tg_block_query */
	struct tg_local local;
	struct tg_keys keys;
};

struct tg_tables *tg_tables_new(const struct tg_subnet *subnet, bool foreign)
{
	struct tg_tables *tables = g_new0(struct tg_tables, 1);

	tables->subnet = subnet;
	tables->source = foreign ? PORT_CLOSED : FROM_PLUGIN;
	tables->of = g_new0(struct table, subnet->nodes->len);
	tables->missed = g_array_new(FALSE, FALSE, sizeof(struct tg_block_query));
	TG_EACH_SUBNET_NODE (subnet, node)
		TG_EACH_SUBNET_PORT (node, port)
			tables->blocks =
				MAX(tables->blocks, (port->lid + (1u << port->lmc)) / TG_BLOCK + 1);
	return tables;
}

void tg_tables_free(struct tg_tables *tables)
{
	if (tables->source == PORT_OPEN) {
		tg_local_close(&tables->local);
		tg_keys_clear(&tables->keys);
	}
	for (guint i = 0; i < tables->subnet->nodes->len; i++)
		g_free(tables->of[i].states);
	g_array_unref(tables->missed);
	g_free(tables->of);
	g_free(tables);
}

static struct table *table_of(struct tg_tables *tables, const struct tg_subnet_node *node)
{
	struct table *table = &tables->of[node->index];

	if (!table->states) {
		table->states = g_malloc0(tables->blocks * (1 + TG_BLOCK));
		table->ports = table->states + tables->blocks;
	}
	return table;
}

int tg_tables_entry(struct tg_tables *tables, const struct tg_subnet_node *node, uint16_t lid)
{
	struct table *table = table_of(tables, node);
	const uint16_t block = lid / TG_BLOCK;

	if (table->states[block] == KNOWN)
		return table->ports[lid];
	if (table->states[block] == UNASKED)
		g_array_append_vals(tables->missed,
				    &(struct tg_block_query){ node, .block = block }, 1);
	table->states[block] = ASKED;
	return TG_ENTRY_UNREAD;
}

static void store(struct tg_tables *tables, const struct tg_subnet_node *node, size_t block,
		  const uint8_t *ports)
{
	struct table *table = table_of(tables, node);

	memcpy(table->ports + block * TG_BLOCK, ports, TG_BLOCK);
	table->states[block] = KNOWN;
}

struct batch {
	struct tg_tables *tables;
	json_t *blocks;
};

static bool take_table(void *data, const json_t *item, char why[TG_WHY_SIZE])
{
	const struct batch *batch = data;
	gsize size = 0;
	g_autofree uint8_t *ports =
		g_base64_decode(json_string_value(json_object_get(item, "ports")) ?: "", &size);
	const struct tg_subnet_port *end;
	struct tg_port_id id = { 0 };

	g_strlcpy(why, "ports", TG_WHY_SIZE);
	if (size != json_array_size(batch->blocks) * TG_BLOCK ||
	    !tg_fields_read(item, tg_table_fields, &id, why))
		return false;
	end = tg_subnet_find(batch->tables->subnet, id);
	for (size_t i = 0; end && i < json_array_size(batch->blocks); i++)
		store(batch->tables, end->node,
		      json_integer_value(json_array_get(batch->blocks, i)), ports + i * TG_BLOCK);
	return true;
}

static void ask_for_batch(struct batch *batch)
{
	json_t *request = tg_request_new("tables", NULL);
	g_autoptr(GError) error = NULL;

	json_object_set(request, "blocks", batch->blocks);
	json_decref(tg_call(request, take_table, batch, &error));
	if (error)
		tg_note("cannot get the forwarding tables: %s", error->message);
	json_array_clear(batch->blocks);
}

/* The plugin gives a block of all switches at once, which saves asking again at the next hop. */
static void ask_plugin(struct tg_tables *tables)
{
	bool *wanted = g_new0(bool, tables->blocks);
	json_auto_t *blocks = json_array();
	struct batch batch = { tables, blocks };

	for (guint i = 0; i < tables->missed->len; i++)
		wanted[g_array_index(tables->missed, struct tg_block_query, i).block] = true;
	for (size_t block = 0; block < tables->blocks; block++) {
		if (wanted[block])
			json_array_append_new(blocks, json_integer((json_int_t)block));
		if (json_array_size(blocks) == TG_MOST_BLOCKS)
			ask_for_batch(&batch);
	}
	if (json_array_size(blocks))
		ask_for_batch(&batch);
	g_free(wanted);
}

/* The LIDs of another fabric would lead to other switches. */
static bool open_port(struct tg_tables *tables)
{
	struct tg_local *local = &tables->local;

	if (!tg_local_open(local, &(struct tg_local_user){ .queries_nodes = true }))
		return false;
	if (tg_local_refresh(local) &&
	    g_hash_table_contains(tables->subnet->by_guid, &local->state.gid.guid)) {
		tg_keys_from_options(&tables->keys);
		return true;
	}
	tg_note("%s port %d is not Active in the watched fabric; choose another with -C and -P",
		local->ca, local->number);
	tg_local_close(local);
	return false;
}

static void ask_switches(struct tg_tables *tables)
{
	tg_read_blocks(&tables->local, &tables->keys, tables->missed);
	for (guint i = 0; i < tables->missed->len; i++) {
		const struct tg_block_query *query =
			&g_array_index(tables->missed, struct tg_block_query, i);

		if (query->answered)
			store(tables, query->node, query->block, query->ports);
	}
}

bool tg_tables_fetch(struct tg_tables *tables)
{
	if (!tables->missed->len)
		return false;
	if (tables->source == PORT_CLOSED)
		tables->source = open_port(tables) ? PORT_OPEN : PORT_FAILED;
	if (tables->source == FROM_PLUGIN)
		ask_plugin(tables);
	else if (tables->source == PORT_OPEN)
		ask_switches(tables);
	g_array_set_size(tables->missed, 0);
	return true;
}
