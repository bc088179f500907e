// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plan/resolve.h"

#include "fabric/labels.h"
#include "fabric/names.h"
#include "plan/search.h"

#define MOST_HOST_PORTS 2

struct resolver {
	const struct tg_plan *plan;
	struct tg_resolution *result;
	GHashTable *peers; /* from each port with a link to the other end's id */
	GHashTable *switches; /* the names that the plan gives a port which no host has */
	GHashTable *listed; /* from a GUID to its index + 1 in the list's nodes */
	struct tg_plan_index index;
};

/* Its number is 0 if the node has no such port. */
static struct tg_port_id port_at(const struct tg_node *node, const struct tg_plan_end *end)
{
	unsigned int number = node->port.id.number;

	if (node->port.type == TG_NODE_SWITCH)
		number = end->label ? tg_label_port(end->label, node->last_port) : end->number;
	return (struct tg_port_id){ node->port.id.guid, number <= node->last_port ? number : 0 };
}

static const struct tg_port_id *peer_of(const struct resolver *resolver, struct tg_port_id port)
{
	return g_hash_table_lookup(resolver->peers, &port);
}

/* Where names are ambiguous, a link that fits them is the one that is meant. */
static bool find_link(const struct resolver *resolver, const struct tg_candidates found[2],
		      struct tg_planned_cable *cable)
{
	for (unsigned int i = 0; i < found[0].count; i++) {
		const struct tg_port_id port = port_at(found[0].nodes[i], &cable->row->ends[0]);
		const struct tg_port_id *peer = peer_of(resolver, port);

		for (unsigned int j = 0; peer && j < found[1].count; j++) {
			if (!tg_same_port(*peer, port_at(found[1].nodes[j], &cable->row->ends[1])))
				continue;
			cable->ends[0] = port;
			cable->ends[1] = *peer;
			return true;
		}
	}
	return false;
}

/* A host that has yet to boot cannot be told from the one that should be there. */
static bool trust_nameless(const struct resolver *resolver, struct tg_planned_cable *cable,
			   unsigned int side)
{
	const struct tg_port_id *peer = peer_of(resolver, cable->ends[!side]);
	const struct tg_directory_entry *entry =
		peer ? tg_directory_find(resolver->index.directory, peer->guid) : NULL;

	if (!entry || entry->node.port.type != TG_NODE_HOST ||
	    tg_host_name_length(&entry->node.port) || cable->row->ends[side].type == TG_NODE_SWITCH)
		return false;
	cable->ends[side] = *peer;
	return cable->unchecked = true;
}

static uint64_t made_up_guid(const char *name, unsigned int number)
{
	g_autofree char *key = g_ascii_strdown(name, -1);
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, key, -1);

	sum[10] = '\0';
	return TG_MADE_UP_GUIDS | g_ascii_strtoull(sum, NULL, 16) << 8 | number;
}

static void list_node(struct resolver *resolver, const struct tg_node *node)
{
	GArray *nodes = resolver->result->list.nodes;
	const guint place =
		GPOINTER_TO_UINT(g_hash_table_lookup(resolver->listed, &node->port.id.guid));
	struct tg_node *listed = place ? &g_array_index(nodes, struct tg_node, place - 1) : NULL;
	uint64_t *key;

	if (listed) {
		listed->last_port = MAX(listed->last_port, node->last_port);
		return;
	}
	key = g_new(uint64_t, 1);
	*key = node->port.id.guid;
	g_array_append_vals(nodes, node, 1);
	g_hash_table_insert(resolver->listed, key, GUINT_TO_POINTER(nodes->len));
}

/* A switch that is not there is taken for the commonest model with labels. */
static struct tg_port_id make_up(struct resolver *resolver, const struct tg_plan_end *end)
{
	const bool is_switch = end->type ? end->type == TG_NODE_SWITCH :
					   g_hash_table_contains(resolver->switches, end->name);
	const uint8_t number = end->label  ? tg_label_port(end->label, TG_NDR_PORTS) :
			       end->number ?:
					     1;
	const uint8_t first = is_switch ? 0 : number;
	struct tg_node node = { .port = { { end->guid ?: made_up_guid(end->name, first), first },
					  end->node_guid,
					  .type = is_switch ? TG_NODE_SWITCH : TG_NODE_HOST },
				.last_port = number };

	g_strlcpy(node.port.name, end->name, sizeof(node.port.name));
	list_node(resolver, &node);
	return (struct tg_port_id){ node.port.id.guid, number };
}

static void choose_ends(struct resolver *resolver, const struct tg_candidates found[2],
			struct tg_planned_cable *cable)
{
	const struct tg_plan_end *ends = cable->row->ends;

	if (find_link(resolver, found, cable))
		return;
	for (unsigned int side = 0; side < 2; side++) {
		if (found[side].count != 1)
			continue;
		cable->ends[side] = port_at(found[side].nodes[0], &ends[side]);
		list_node(resolver, found[side].nodes[0]);
	}
	for (unsigned int side = 0; side < 2; side++)
		if (found[side].count != 1 && !trust_nameless(resolver, cable, side))
			cable->ends[side] = make_up(resolver, &ends[side]);
}

#define complain(resolver, row, ...)                    \
	tg_plan_complain(&(resolver)->result->problems, \
			 (resolver)->plan->files->pdata[(row)->file], (row)->line, __VA_ARGS__)

static bool has_port(const struct resolver *resolver, const struct tg_planned_cable *cable,
		     unsigned int side)
{
	const struct tg_plan_end *end = &cable->row->ends[side];

	if (cable->ends[side].number)
		return true;
	if (end->label)
		complain(resolver, cable->row, "\"%s\" has no port %s", end->name, end->label);
	else if (end->number)
		complain(resolver, cable->row, "\"%s\" has no port %u", end->name, end->number);
	else
		complain(resolver, cable->row, "\"%s\" is a switch, and needs a port number",
			 end->name);
	return false;
}

/* A cable may be listed from both ends. Returns whether this one is new, and fits the others. */
static bool is_new(const struct resolver *resolver, const struct tg_planned_cable *cable)
{
	const struct tg_planned_cable *first = tg_resolution_find(resolver->result, cable->ends[0]);
	const struct tg_planned_cable *second =
		tg_resolution_find(resolver->result, cable->ends[1]);
	const struct tg_planned_cable *other = first ?: second;

	if (tg_same_port(cable->ends[0], cable->ends[1]))
		complain(resolver, cable->row, "the cable begins and ends at one port");
	else if (first != second)
		complain(resolver, cable->row, "that port of \"%s\" has another cable at %s:%u",
			 cable->row->ends[!first].name,
			 (char *)resolver->plan->files->pdata[other->row->file], other->row->line);
	else
		return !other;
	return false;
}

static void add_row(struct resolver *resolver, const struct tg_plan_row *row)
{
	struct tg_planned_cable *cable = g_new0(struct tg_planned_cable, 1);
	struct tg_cable_spec spec = { .planned = true, .planned_gigabits = row->gigabits };
	struct tg_candidates found[2];

	cable->row = row;
	for (unsigned int side = 0; side < 2; side++)
		tg_plan_search(&resolver->index, &row->ends[side], &found[side]);
	choose_ends(resolver, found, cable);
	if (!has_port(resolver, cable, 0) || !has_port(resolver, cable, 1) ||
	    !is_new(resolver, cable)) {
		g_free(cable);
		return;
	}
	for (unsigned int side = 0; side < 2; side++) {
		spec.ends[side] = cable->ends[side];
		g_hash_table_insert(resolver->result->by_port, &cable->ends[side], cable);
	}
	g_array_append_val(resolver->result->list.cables, spec);
	g_ptr_array_add(resolver->result->cables, cable);
}

static bool matches_any(const struct resolver *resolver, guint first, guint end)
{
	struct tg_candidates found;

	for (guint i = 2 * first; i < 2 * end; i++) {
		tg_plan_search(&resolver->index,
			       &tg_plan_row_at(resolver->plan, i / 2)->ends[i % 2], &found);
		if (found.count)
			return true;
	}
	return false;
}

/* Returns where the next file's rows begin. */
static guint add_file(struct resolver *resolver, guint first)
{
	const struct tg_plan *plan = resolver->plan;
	const struct tg_plan_row *row = tg_plan_row_at(plan, first);
	guint end = first;

	while (end < plan->rows->len && tg_plan_row_at(plan, end)->file == row->file)
		end++;
	if (!matches_any(resolver, first, end)) {
		tg_plan_complain(
			&resolver->result->problems, plan->files->pdata[row->file], 0,
			"the plan matches nothing: the fabric has none of its nodes, such as \"%s\"",
			row->ends[0].name);
		return end;
	}
	for (guint i = first; i < end; i++)
		add_row(resolver, tg_plan_row_at(plan, i));
	return end;
}

static struct tg_resolution *new_resolution(void)
{
	struct tg_resolution *result = g_new(struct tg_resolution, 1);

	*result = (struct tg_resolution){ tg_inventory_list_empty(),
					  g_hash_table_new(tg_port_key_hash, tg_port_key_equal),
					  g_ptr_array_new_with_free_func(g_free),
					  tg_plan_problems_empty() };
	return result;
}

struct tg_resolution *tg_plan_resolve(const struct tg_plan *plan,
				      const struct tg_directory *directory,
				      const struct tg_topology *topology)
{
	g_autoptr(GHashTable) peers = g_hash_table_new(tg_port_key_hash, tg_port_key_equal);
	g_autoptr(GHashTable) switches = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) listed =
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	struct resolver resolver = { plan, new_resolution(), peers, switches, .listed = listed };

	tg_plan_index_init(&resolver.index, directory);
	for (uint32_t i = 0; i < 2 * topology->link_count; i++)
		if (topology->links[i / 2].ends[1].guid)
			g_hash_table_insert(peers, &topology->links[i / 2].ends[i % 2],
					    &topology->links[i / 2].ends[!(i % 2)]);
	for (guint i = 0; i < 2 * plan->rows->len; i++) {
		const struct tg_plan_end *end = &tg_plan_row_at(plan, i / 2)->ends[i % 2];

		if (end->number > MOST_HOST_PORTS)
			g_hash_table_add(switches, (char *)end->name);
	}
	for (guint first = 0; first < plan->rows->len;)
		first = add_file(&resolver, first);
	tg_plan_index_clear(&resolver.index);
	return resolver.result;
}

void tg_resolution_free(struct tg_resolution *resolution)
{
	if (!resolution)
		return;
	tg_inventory_list_clear(&resolution->list);
	g_hash_table_unref(resolution->by_port);
	g_ptr_array_unref(resolution->cables);
	tg_plan_problems_clear(&resolution->problems);
	g_free(resolution);
}
