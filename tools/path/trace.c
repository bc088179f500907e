// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/path/trace.h"

#define MOST_HOSTS_TO_LIST 2

const char *tg_route_end_name(unsigned int value)
{
	static const char *const names[] = { "arrives", "unread", "no_entry", "link_down",
					     "astray" };

	return value < G_N_ELEMENTS(names) ? names[value] : NULL;
}

/* `route` has its source and its destination. */
static enum tg_route_end follow(struct tg_tables *tables, struct tg_traced_route *route)
{
	const struct tg_subnet_port *at = route->exits[0]->peer;

	for (route->count = 1; at->node->type == TG_NODE_SWITCH && route->count < TG_MOST_EXITS;) {
		const int number = tg_tables_entry(tables, at->node, route->lid);
		const struct tg_subnet_port *exit;

		if (number == TG_ENTRY_UNREAD)
			return TG_ROUTE_UNREAD;
		if (!number || number > at->node->last_port || !at->node->ports[number].peer)
			return TG_ROUTE_NO_ENTRY;
		exit = route->exits[route->count++] = &at->node->ports[number];
		if (exit->state != TG_PORT_ACTIVE)
			return TG_ROUTE_LINK_DOWN;
		at = exit->peer;
	}
	return at == route->to ? TG_ROUTE_ARRIVES : TG_ROUTE_ASTRAY;
}

static uint32_t *leaving(const struct tg_trace *trace, const struct tg_subnet_port *port)
{
	return &trace->leaving[trace->first_port[port->node->index] + port->number];
}

struct walk {
	struct tg_trace *trace;
	const struct tg_hosts *hosts;
	struct tg_tables *tables;
	GPtrArray **sources; /* by leaf: its Active adapters */
	uint32_t *excluded; /* by leaf: how many of those do not send to this destination */
};

static uint32_t leaf_of(const struct walk *walk, const struct tg_subnet_port *adapter)
{
	return walk->trace->leaves.place[adapter->peer->node->index] - 1;
}

static bool sends_to(const struct walk *walk, const struct tg_subnet_port *from,
		     const struct tg_subnet_port *to)
{
	const struct tg_hosts *hosts = walk->hosts;

	return hosts->list->len > 1 ? hosts->of[from->node->index] != hosts->of[to->node->index] :
				      from != to;
}

/* All sources on a leaf have the same way, so it is followed once and counted for each. */
static void walk_from_leaf(struct walk *walk, uint32_t leaf, struct tg_traced_route *route)
{
	const GPtrArray *sources = walk->sources[leaf];
	const uint32_t count = sources->len - walk->excluded[leaf];
	struct tg_trace *trace = walk->trace;
	uint8_t *longest =
		&trace->longest[(size_t)leaf * trace->leaf_count + leaf_of(walk, route->to)];

	if (!count)
		return;
	route->exits[0] = sources->pdata[0];
	route->end = follow(walk->tables, route);
	trace->routes[route->end] += count;
	for (unsigned int i = 1; i < route->count; i++)
		*leaving(trace, route->exits[i]) += count;
	if (route->end == TG_ROUTE_ARRIVES && route->count > 2)
		*longest = MAX(*longest, route->count - 2);
	for (guint i = 0; i < sources->len &&
			  (trace->each || (route->end > TG_ROUTE_UNREAD && !trace->broken.to));
	     i++) {
		route->exits[0] = sources->pdata[i];
		if (!sends_to(walk, route->exits[0], route->to))
			continue;
		if (route->end > TG_ROUTE_UNREAD && !trace->broken.to)
			trace->broken = *route;
		if (trace->each)
			g_array_append_vals(trace->each, route, 1);
	}
}

/* Returns how many LIDs it has. */
static uint32_t walk_to(struct walk *walk, const struct tg_path_host *host,
			const struct tg_subnet_port *to)
{
	const guint leaves = walk->trace->leaf_count;
	struct tg_traced_route route;

	memset(walk->excluded, 0, leaves * sizeof(*walk->excluded));
	TG_EACH_ADAPTER(host, adapter)
	if (tg_adapter_is_active(adapter) && !sends_to(walk, adapter, to)) {
		walk->excluded[leaf_of(walk, adapter)]++;
		*leaving(walk->trace, adapter) -= 1u << to->lmc;
	}
	route.to = to;
	for (unsigned int i = 0; i < 1u << to->lmc; i++) {
		route.lid = to->lid + i;
		for (uint32_t leaf = 0; leaf < leaves; leaf++)
			walk_from_leaf(walk, leaf, &route);
	}
	return 1u << to->lmc;
}

static void walk_all(struct walk *walk, size_t ports)
{
	struct tg_trace *trace = walk->trace;
	uint32_t lids = 0;

	memset(trace->routes, 0, sizeof(trace->routes));
	memset(trace->leaving, 0, ports * sizeof(*trace->leaving));
	trace->broken.to = NULL;
	if (trace->each)
		g_array_set_size(trace->each, 0);
	TG_EACH_HOST(walk->hosts, host)
	TG_EACH_ADAPTER(host, adapter)
	lids += tg_adapter_is_active(adapter) ? walk_to(walk, host, adapter) : 0;
	/* An adapter sends to every LID, but for those that walk_to() has taken off. */
	TG_EACH_HOST(walk->hosts, host)
	TG_EACH_ADAPTER(host, adapter)
	*leaving(trace, adapter) += tg_adapter_is_active(adapter) ? lids : 0;
}

void tg_leaves_add(struct tg_leaves *leaves, const struct tg_subnet_node *node)
{
	if (leaves->place[node->index])
		return;
	g_ptr_array_add(leaves->nodes, (void *)node);
	leaves->place[node->index] = leaves->nodes->len;
}

static void find_sources(struct walk *walk)
{
	TG_EACH_HOST(walk->hosts, host)
	TG_EACH_ADAPTER(host, adapter)
	{
		GPtrArray **sources;

		if (!tg_adapter_is_active(adapter))
			continue;
		tg_leaves_add(&walk->trace->leaves, adapter->peer->node);
		sources = &walk->sources[leaf_of(walk, adapter)];
		*sources = *sources ?: g_ptr_array_new();
		g_ptr_array_add(*sources, (void *)adapter);
	}
}

void tg_trace_make(struct tg_trace *trace, const struct tg_subnet *subnet,
		   const struct tg_hosts *hosts, struct tg_tables *tables)
{
	const guint nodes = subnet->nodes->len;
	GPtrArray **sources = g_new0(GPtrArray *, nodes);
	uint32_t *excluded = g_new0(uint32_t, nodes);
	struct walk walk = { trace, hosts, tables, sources, excluded };
	size_t ports = 1;

	*trace = (struct tg_trace){ .first_port = g_new(uint32_t, nodes),
				    .leaves = { g_ptr_array_new(), g_new0(uint32_t, nodes) } };
	TG_EACH_SUBNET_NODE (subnet, node) {
		trace->first_port[node->index] = ports;
		ports += node->last_port + 1;
	}
	trace->leaving = g_new(uint32_t, ports);
	if (hosts->list->len <= MOST_HOSTS_TO_LIST)
		trace->each = g_array_new(FALSE, FALSE, sizeof(struct tg_traced_route));
	find_sources(&walk);
	trace->leaf_count = trace->leaves.nodes->len;
	trace->longest = g_malloc0_n(trace->leaf_count, trace->leaf_count);
	do
		walk_all(&walk, ports);
	while (tg_tables_fetch(tables));
	for (guint i = 0; i < trace->leaf_count; i++)
		g_ptr_array_unref(sources[i]);
	g_free(sources);
	g_free(excluded);
}

void tg_trace_clear(struct tg_trace *trace)
{
	g_clear_pointer(&trace->each, g_array_unref);
	g_clear_pointer(&trace->leaves.nodes, g_ptr_array_unref);
	g_free(trace->leaves.place);
	g_free(trace->first_port);
	g_free(trace->leaving);
	g_free(trace->longest);
}

uint32_t tg_trace_routes_at(const struct tg_trace *trace, const struct tg_subnet_port *port)
{
	return *leaving(trace, port) + *leaving(trace, port->peer);
}

uint64_t tg_trace_count(const struct tg_trace *trace, enum tg_route_end from)
{
	uint64_t count = 0;

	for (enum tg_route_end end = from; end < TG_ROUTE_ENDS; end++)
		count += trace->routes[end];
	return count;
}
