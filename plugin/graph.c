// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/graph.h"

#include <stdlib.h>

#include "plugin/link.h"
#include "plugin/subnet.h"

bool tg_graph_init(struct tg_graph *graph, osm_subn_t *subnet)
{
	cl_qmap_t *switches = &subnet->sw_guid_tbl;

	graph->count = 0;
	graph->vertices = calloc(cl_qmap_count(switches) + 1, sizeof(*graph->vertices));
	if (!graph->vertices)
		return false;
	/* The map is sorted by node GUID, and so the vertices are. */
	for (cl_map_item_t *item = cl_qmap_head(switches); item != cl_qmap_end(switches);
	     item = cl_qmap_next(item), graph->count++)
		graph->vertices[graph->count] = (struct tg_vertex){
			.node = ((osm_switch_t *)item)->p_node,
			.parent = graph->count,
		};
	return true;
}

void tg_graph_destroy(struct tg_graph *graph)
{
	free(graph->vertices);
}

bool tg_joins_switches(const osm_physp_t *physp)
{
	return physp->p_node->sw && physp->p_remote_physp && physp->p_remote_physp->p_node->sw;
}

static struct tg_vertex *vertex_of(const struct tg_graph *graph, const osm_physp_t *physp)
{
	const ib_net64_t guid = osm_node_get_node_guid(physp->p_node);
	uint32_t low = 0, high = graph->count;

	while (high - low > 1) {
		const uint32_t middle = (low + high) / 2;

		if (osm_node_get_node_guid(graph->vertices[middle].node) <= guid)
			low = middle;
		else
			high = middle;
	}
	return &graph->vertices[low];
}

static uint64_t bit_of(const osm_physp_t *physp)
{
	return 1ull << physp->port_num % 64;
}

static uint64_t *word_of(const struct tg_graph *graph, const osm_physp_t *physp)
{
	return &vertex_of(graph, physp)->cut[physp->port_num / 64];
}

bool tg_graph_is_cut(const struct tg_graph *graph, const osm_physp_t *physp)
{
	return tg_joins_switches(physp) && *word_of(graph, physp) & bit_of(physp);
}

void tg_graph_cut(struct tg_graph *graph, const osm_physp_t *physp)
{
	if (!tg_joins_switches(physp))
		return;
	*word_of(graph, physp) |= bit_of(physp);
	*word_of(graph, physp->p_remote_physp) |= bit_of(physp->p_remote_physp);
}

static struct tg_vertex *root_of(struct tg_graph *graph, const osm_physp_t *physp)
{
	struct tg_vertex *vertex = vertex_of(graph, physp);

	while (vertex != &graph->vertices[vertex->parent]) {
		vertex->parent = graph->vertices[vertex->parent].parent;
		vertex = &graph->vertices[vertex->parent];
	}
	return vertex;
}

/* False if the ends were connected already, or if the link cannot carry anything. */
static bool join(struct tg_graph *graph, const osm_physp_t *physp)
{
	struct tg_vertex *here, *there;

	/* Until the next sweep OpenSM has a link that was just disabled; on ibsim, for good. */
	if (!tg_joins_switches(physp) || tg_link_is_disabled(physp) ||
	    tg_link_is_disabled(physp->p_remote_physp))
		return false;
	here = root_of(graph, physp);
	there = root_of(graph, physp->p_remote_physp);
	here->parent = there->parent;
	return here != there;
}

void tg_graph_connect(struct tg_graph *graph)
{
	for (uint32_t i = 0; i < graph->count; i++) {
		osm_node_t *node = graph->vertices[i].node;

		for (unsigned int number = 1; number < osm_node_get_num_physp(node); number++) {
			const osm_physp_t *physp = tg_node_port(node, number);

			if (physp && !tg_graph_is_cut(graph, physp))
				join(graph, physp);
		}
	}
}

bool tg_graph_mend(struct tg_graph *graph, const osm_physp_t *physp)
{
	if (!join(graph, physp))
		return false;
	*word_of(graph, physp) &= ~bit_of(physp);
	*word_of(graph, physp->p_remote_physp) &= ~bit_of(physp->p_remote_physp);
	return true;
}
