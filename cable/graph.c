// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/graph.h"

#include <stdlib.h>

/* One end of a link. */
struct link {
	struct vertex *peer; /* NULL if no switch is there */
	uint8_t peer_port;
	uint8_t state;
	bool cut;
};

struct vertex {
	uint64_t guid;
	struct link *links; /* by port number */
	unsigned int ports;
	unsigned int cables;
	struct vertex *parent; /* on the way from the SM */
	uint8_t parent_port;
	uint8_t depth;
	bool reached;
	bool firm;
};

struct tg_graph {
	struct vertex *vertices;
	uint32_t count;
	struct link *links;
	uint32_t link_count;
	struct vertex **queue;
	struct vertex *root;
	uint8_t sm_port;
};

struct tg_graph *tg_graph_new(uint32_t switches, uint32_t ports_of_all)
{
	struct tg_graph *graph = calloc(1, sizeof(*graph));

	if (!graph)
		return NULL;
	graph->vertices = calloc(switches + 1, sizeof(*graph->vertices));
	graph->queue = calloc(switches + 1, sizeof(struct vertex *));
	graph->links = calloc(ports_of_all + 1, sizeof(*graph->links));
	if (graph->vertices && graph->queue && graph->links)
		return graph;
	tg_graph_free(graph);
	return NULL;
}

void tg_graph_free(struct tg_graph *graph)
{
	if (!graph)
		return;
	free(graph->vertices);
	free((void *)graph->queue);
	free(graph->links);
	free(graph);
}

void tg_graph_add_switch(struct tg_graph *graph, uint64_t guid, unsigned int ports_with_0,
			 unsigned int cables)
{
	graph->vertices[graph->count++] =
		(struct vertex){ .guid = guid,
				 .links = graph->links + graph->link_count,
				 .ports = ports_with_0,
				 .cables = cables };
	graph->link_count += ports_with_0;
}

static int by_guid(const void *left, const void *right)
{
	const struct vertex *a = left, *b = right;

	return (a->guid > b->guid) - (a->guid < b->guid);
}

void tg_graph_sort(struct tg_graph *graph)
{
	qsort(graph->vertices, graph->count, sizeof(*graph->vertices), by_guid);
}

static struct vertex *vertex_of(const struct tg_graph *graph, uint64_t guid)
{
	return bsearch(&(struct vertex){ .guid = guid }, graph->vertices, graph->count,
		       sizeof(*graph->vertices), by_guid);
}

bool tg_graph_has(const struct tg_graph *graph, uint64_t guid)
{
	return vertex_of(graph, guid);
}

unsigned int tg_graph_ports(const struct tg_graph *graph, uint64_t guid)
{
	const struct vertex *vertex = graph ? vertex_of(graph, guid) : NULL;

	return vertex ? vertex->ports : 0;
}

unsigned int tg_graph_cables(const struct tg_graph *graph, uint64_t guid)
{
	const struct vertex *vertex = graph ? vertex_of(graph, guid) : NULL;

	return vertex ? vertex->cables : 0;
}

void tg_graph_add_link(struct tg_graph *graph, struct tg_port_id a, struct tg_port_id b)
{
	struct vertex *here = vertex_of(graph, a.guid), *there = vertex_of(graph, b.guid);

	if (!here || !there || a.number >= here->ports || b.number >= there->ports)
		return;
	here->links[a.number] = (struct link){ .peer = there, .peer_port = b.number };
	there->links[b.number] = (struct link){ .peer = here, .peer_port = a.number };
}

void tg_graph_set_root(struct tg_graph *graph, uint64_t guid, uint8_t sm_port)
{
	graph->root = vertex_of(graph, guid);
	graph->sm_port = sm_port;
}

static struct link *link_at(const struct tg_graph *graph, struct tg_port_id end)
{
	const struct vertex *vertex = vertex_of(graph, end.guid);

	if (!vertex || end.number >= vertex->ports || !vertex->links[end.number].peer)
		return NULL;
	return &vertex->links[end.number];
}

static struct link *other_end(const struct link *link)
{
	return &link->peer->links[link->peer_port];
}

uint64_t tg_graph_peer(const struct tg_graph *graph, struct tg_port_id end)
{
	const struct link *link = link_at(graph, end);

	return link && link->state < TG_LINK_IDLE ? link->peer->guid : 0;
}

bool tg_graph_has_peers(const struct tg_graph *graph, uint64_t guid)
{
	for (unsigned int number = 1; number < tg_graph_ports(graph, guid); number++)
		if (tg_graph_peer(graph, (struct tg_port_id){ guid, number }))
			return true;
	return false;
}

bool tg_graph_demote(struct tg_graph *graph, struct tg_port_id end, enum tg_link_state state)
{
	struct link *link = link_at(graph, end);

	if (!link || link->state >= state)
		return false;
	link->state = other_end(link)->state = state;
	return true;
}

void tg_graph_cut(struct tg_graph *graph, struct tg_port_id end)
{
	struct link *link = link_at(graph, end);

	if (link)
		link->cut = other_end(link)->cut = true;
}

void tg_graph_uncut_all(struct tg_graph *graph)
{
	for (uint32_t i = 0; i < graph->link_count; i++)
		graph->links[i].cut = false;
}

/* Breadth first from all that are queued. Returns the queue's new length. */
static uint32_t spread(struct tg_graph *graph, uint32_t queued, enum tg_link_state worst)
{
	const bool firm = worst < TG_LINK_IDLE;

	for (uint32_t i = 0; i < queued; i++) {
		struct vertex *from = graph->queue[i];

		/* One hop is kept for the SM's own link. */
		for (unsigned int port = 1; port < from->ports && from->depth < TG_MOST_HOPS - 1;
		     port++) {
			const struct link *link = &from->links[port];
			struct vertex *to = link->peer;

			if (!to || to->reached || link->state > worst || (firm && link->cut))
				continue;
			to->reached = true;
			to->firm = firm;
			to->parent = from;
			to->parent_port = port;
			to->depth = from->depth + 1;
			graph->queue[queued++] = to;
		}
	}
	return queued;
}

void tg_graph_span(struct tg_graph *graph)
{
	uint32_t reached = 1;

	for (uint32_t i = 0; i < graph->count; i++)
		graph->vertices[i].reached = false;
	if (!graph->root)
		return;
	graph->root->reached = graph->root->firm = true;
	graph->queue[0] = graph->root;
	for (enum tg_link_state worst = 0; worst < TG_LINK_DOWN && reached < graph->count; worst++)
		reached = spread(graph, reached, worst);
}

bool tg_graph_path(const struct tg_graph *graph, uint64_t guid, struct tg_path *path)
{
	const struct vertex *vertex = vertex_of(graph, guid);

	if (!vertex || !vertex->reached)
		return false;
	path->sm_port = graph->sm_port;
	path->length = vertex->depth;
	path->firm = vertex->firm;
	for (; vertex->depth; vertex = vertex->parent)
		path->hops[vertex->depth - 1] =
			(struct tg_port_id){ vertex->parent->guid, vertex->parent_port };
	return true;
}
