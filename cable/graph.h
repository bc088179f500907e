/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A plain copy of the switches and the links between them, and the SM's ways through it. */
#ifndef CABLE_GRAPH_H
#define CABLE_GRAPH_H

#include "fabric/port.h"

#define TG_MOST_HOPS 63 /* of a directed route */

struct tg_graph;

/* Add every switch, sort them, add the links, and say where the SM is. NULL without memory. */
struct tg_graph *tg_graph_new(uint32_t switches, uint32_t ports_of_all);
void tg_graph_add_switch(struct tg_graph *graph, uint64_t guid, unsigned int ports_with_0,
			 unsigned int cables);
void tg_graph_sort(struct tg_graph *graph);
void tg_graph_add_link(struct tg_graph *graph, struct tg_port_id a, struct tg_port_id b);

/* The SM is in that switch if `sm_port` is 0, or else on a host whose `sm_port` leads to it. */
void tg_graph_set_root(struct tg_graph *graph, uint64_t guid, uint8_t sm_port);
void tg_graph_free(struct tg_graph *graph);

bool tg_graph_has(const struct tg_graph *graph, uint64_t guid);

/* Of a switch: its ports with port 0, and its cables to any node. 0 without it or the graph. */
unsigned int tg_graph_ports(const struct tg_graph *graph, uint64_t guid);
unsigned int tg_graph_cables(const struct tg_graph *graph, uint64_t guid);

/* What a link's own port has said since the copy was made. */
enum tg_link_state {
	TG_LINK_ACTIVE,
	TG_LINK_SUSPECT, /* the switch behind it did not answer, so another way is better */
	TG_LINK_IDLE, /* it carries SMPs, and no data */
	TG_LINK_DOWN,
};

/* The switch at the other end, unless the link is known to carry no data; or 0. */
uint64_t tg_graph_peer(const struct tg_graph *graph, struct tg_port_id end);
bool tg_graph_has_peers(const struct tg_graph *graph, uint64_t guid);

/* Links are named by either end; one that is not in the graph is ignored. True if it is news. */
bool tg_graph_demote(struct tg_graph *graph, struct tg_port_id end, enum tg_link_state state);

/* A cut link is one to do without. */
void tg_graph_cut(struct tg_graph *graph, struct tg_port_id end);
void tg_graph_uncut_all(struct tg_graph *graph);

/* The way from the SM to a switch. */
struct tg_path {
	uint8_t sm_port; /* as in tg_graph_set_root() */
	uint8_t length;
	bool firm; /* its links are all active, and none is cut */
	struct tg_port_id hops[TG_MOST_HOPS]; /* the port by which it leaves each switch before */
};

/* Finds a way to each switch: a shortest firm one if there is any. Again after any change. */
void tg_graph_span(struct tg_graph *graph);
bool tg_graph_path(const struct tg_graph *graph, uint64_t guid, struct tg_path *path);

#endif
