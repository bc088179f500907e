// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/path/alternatives.h"

#define FAR UINT8_MAX

/* A switch's neighbours, in a form that is quick to search many times. */
struct graph {
	GArray *links; /* of uint32_t: the switch at the far end */
	uint32_t *first; /* by switch, into `links` */
};

static struct graph graph_of(const struct tg_alternatives *alternatives,
			     const struct tg_subnet *subnet, GHashTable *out)
{
	const struct graph graph = { g_array_new(FALSE, FALSE, sizeof(uint32_t)),
				     g_new0(uint32_t, alternatives->switches + 1) };

	TG_EACH_SUBNET_NODE (subnet, node) {
		if (!alternatives->place[node->index])
			continue;
		TG_EACH_SUBNET_PORT (node, port) {
			const uint32_t far =
				port->peer ? alternatives->place[port->peer->node->index] : 0;

			if (far && !(out && (g_hash_table_contains(out, port) ||
					     g_hash_table_contains(out, port->peer))))
				g_array_append_vals(graph.links, &(uint32_t){ far - 1 }, 1);
		}
		graph.first[alternatives->place[node->index]] = graph.links->len;
	}
	return graph;
}

static void search(const struct graph *graph, uint32_t switches, uint32_t start, uint8_t *distances)
{
	uint32_t *queue = g_new(uint32_t, switches);
	uint32_t end = 1;

	queue[0] = start;
	distances[start] = 0;
	for (uint32_t i = 0; i < end && distances[queue[i]] < TG_MOST_EXITS; i++)
		for (uint32_t link = graph->first[queue[i]]; link < graph->first[queue[i] + 1];
		     link++) {
			const uint32_t far = g_array_index(graph->links, uint32_t, link);

			if (distances[far] != FAR)
				continue;
			distances[far] = distances[queue[i]] + 1;
			queue[end++] = far;
		}
	g_free(queue);
}

static uint32_t place_of(const struct tg_alternatives *alternatives,
			 const struct tg_subnet_node *node)
{
	return alternatives->place[node->index];
}

/* Raises the limits to the distances without `out`. Without that, it also keeps the distances. */
static void measure(struct tg_alternatives *alternatives, const struct tg_subnet *subnet,
		    const GPtrArray *leaves, GHashTable *out)
{
	const struct graph graph = graph_of(alternatives, subnet, out);
	uint8_t *distances = g_malloc(alternatives->switches + 1);
	const size_t count = alternatives->count;

	for (size_t from = 0; from < count; from++) {
		memset(distances, FAR, alternatives->switches);
		if (place_of(alternatives, leaves->pdata[from]))
			search(&graph, alternatives->switches,
			       place_of(alternatives, leaves->pdata[from]) - 1, distances);
		for (size_t sw = 0; !out && sw < alternatives->switches; sw++)
			alternatives->distances[sw * count + from] = distances[sw];
		for (size_t to = 0; to < count; to++) {
			const uint32_t place = place_of(alternatives, leaves->pdata[to]);
			uint8_t *limit = &alternatives->limits[from * count + to];

			if (place && distances[place - 1] != FAR)
				*limit = MAX(*limit, distances[place - 1]);
		}
	}
	g_array_unref(graph.links);
	g_free(graph.first);
	g_free(distances);
}

void tg_alternatives_make(struct tg_alternatives *alternatives, const struct tg_subnet *subnet,
			  const struct tg_trace *trace, GHashTable *out)
{
	const GPtrArray *leaves = trace->leaves.nodes;
	const size_t traced = trace->leaf_count;

	*alternatives = (struct tg_alternatives){ leaves->len,
						  .place = g_new0(uint32_t, subnet->nodes->len) };
	TG_EACH_SUBNET_NODE (subnet, node)
		if (node->type == TG_NODE_SWITCH)
			alternatives->place[node->index] = ++alternatives->switches;
	alternatives->distances = g_malloc_n(alternatives->switches, leaves->len);
	alternatives->limits = g_malloc0_n(leaves->len, leaves->len);
	for (size_t from = 0; from < traced; from++)
		memcpy(alternatives->limits + from * leaves->len, trace->longest + from * traced,
		       traced);
	measure(alternatives, subnet, leaves, NULL);
	if (g_hash_table_size(out))
		measure(alternatives, subnet, leaves, out);
}

void tg_alternatives_clear(struct tg_alternatives *alternatives)
{
	g_free(alternatives->place);
	g_free(alternatives->distances);
	g_free(alternatives->limits);
}

bool tg_alternatives_cross(const struct tg_alternatives *alternatives,
			   const struct tg_subnet_node *one, const struct tg_subnet_node *other)
{
	const size_t count = alternatives->count;
	const uint32_t near = place_of(alternatives, one), far = place_of(alternatives, other);

	for (size_t from = 0; near && far && from < count; from++)
		for (size_t to = 0; to < count; to++) {
			const int length = alternatives->distances[(near - 1) * count + from] +
					   (one != other) +
					   alternatives->distances[(far - 1) * count + to];

			if (from != to && length <= MAX(alternatives->limits[from * count + to],
							alternatives->limits[to * count + from]))
				return true;
		}
	return false;
}
