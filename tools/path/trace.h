/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Follows the routes between some hosts through the forwarding tables. */
#ifndef TOOLS_PATH_TRACE_H
#define TOOLS_PATH_TRACE_H

#include "tools/path/hosts.h"
#include "tools/path/tables.h"

enum tg_route_end {
	TG_ROUTE_ARRIVES,
	TG_ROUTE_UNREAD, /* a table on the way is not known */
	TG_ROUTE_NO_ENTRY, /* this and those after it are broken */
	TG_ROUTE_LINK_DOWN,
	TG_ROUTE_ASTRAY, /* in a circle, or to another host */
	TG_ROUTE_ENDS,
};

#define TG_MOST_EXITS 64

struct tg_traced_route {
	const struct tg_subnet_port *to;
	uint16_t lid;
	enum tg_route_end end;
	unsigned int count;
	const struct tg_subnet_port *exits[TG_MOST_EXITS]; /* the first is the source */
};

/* The switches that have an Active adapter of the hosts. */
struct tg_leaves {
	GPtrArray *nodes;
	uint32_t *place; /* by node: its index among them plus one, or 0 */
};

struct tg_trace {
	uint64_t routes[TG_ROUTE_ENDS]; /* from an adapter to a LID */
	struct tg_traced_route broken; /* one of those */
	GArray *each; /* of struct tg_traced_route; only for one or two hosts, and else NULL */
	uint32_t *first_port; /* by node, into `leaving` */
	uint32_t *leaving; /* the routes that leave by each port */
	struct tg_leaves leaves;
	uint32_t leaf_count; /* that were traced; others may be added after them */
	uint8_t *longest; /* from each of those to each, in links between switches */
};

/* Traffic within a host stays off the fabric, so those routes count only if it is the only one. */
void tg_trace_make(struct tg_trace *trace, const struct tg_subnet *subnet,
		   const struct tg_hosts *hosts, struct tg_tables *tables);
void tg_trace_clear(struct tg_trace *trace);

/* On the port's cable, both ways. */
uint32_t tg_trace_routes_at(const struct tg_trace *trace, const struct tg_subnet_port *port);

uint64_t tg_trace_count(const struct tg_trace *trace, enum tg_route_end from);

/* Gives the node a place among the leaves, unless it has one. */
void tg_leaves_add(struct tg_leaves *leaves, const struct tg_subnet_node *node);

/* NULL beyond the last. */
const char *tg_route_end_name(unsigned int value);

#endif
