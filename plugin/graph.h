/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Which switches can still reach each other when some links are left out. The caller holds the
 * subnet lock for as long as the graph lives.
 */
#ifndef PLUGIN_GRAPH_H
#define PLUGIN_GRAPH_H

#include "plugin/osm.h"

#include <stdbool.h>

struct tg_vertex {
	osm_node_t *node;
	uint32_t parent;
	uint64_t cut[4]; /* a bit for each port */
};

struct tg_graph {
	struct tg_vertex *vertices;
	uint32_t count;
};

/* False without memory. */
bool tg_graph_init(struct tg_graph *graph, osm_subn_t *subnet);
void tg_graph_destroy(struct tg_graph *graph);

/* Only such links are in the graph, and only they have a way round. */
bool tg_joins_switches(const osm_physp_t *physp);

/* Cut the links to leave out, each by either end, and then connect the rest. */
void tg_graph_cut(struct tg_graph *graph, const osm_physp_t *physp);
void tg_graph_connect(struct tg_graph *graph);

/* Puts a cut link back if its ends have no other way to each other, and says if it did. */
bool tg_graph_mend(struct tg_graph *graph, const osm_physp_t *physp);
bool tg_graph_is_cut(const struct tg_graph *graph, const osm_physp_t *physp);

#endif
