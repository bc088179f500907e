/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Nodes, ports and cables as a discovery or a dump has found them, where no SM keeps them for us.
 */
#ifndef FABRIC_SUBNET_H
#define FABRIC_SUBNET_H

#include <glib.h>

#include "fabric/paths.h"

/* What only a discovery has of a port. */
struct tg_subnet_reading {
	struct tg_port_info info;
	uint8_t vendor_info[TG_PORT_INFO_SIZE]; /* MlnxExtPortInfo */
};

struct tg_subnet_port {
	struct tg_subnet_node *node;
	struct tg_subnet_port *peer; /* NULL without a link, and if its far end is silent */
	struct tg_subnet_reading *reading; /* or NULL */
	struct tg_port *last_peer; /* that an earlier discovery has found, or NULL */
	uint64_t guid; /* a switch has this and the next two only at port 0 */
	uint16_t lid;
	uint8_t lmc;
	uint8_t number;
	uint8_t state; /* enum tg_port_state */
	bool disabled;
	bool has_sm, extended_speeds, extended_info; /* likewise at port 0 */
	struct tg_training training;
};

struct tg_subnet_node {
	enum tg_node_type type;
	bool router; /* which counts as a host */
	bool guid_made_up; /* a topology that is written by hand has none */
	bool in_switch; /* only from a listing, which has no system GUIDs */
	bool name_shared; /* only after tg_subnet_mark_shared_names() */
	uint8_t last_port;
	uint32_t index; /* in the subnet */
	uint32_t vendor;
	uint64_t guid, system_guid;
	const char *id; /* in a dump */
	char name[TG_NAME_SIZE];
	const struct tg_subnet_port *entrance; /* by which the origin reaches a switch, or NULL */
	struct tg_subnet_port ports[]; /* by number; only a switch uses the first */
};

struct tg_subnet {
	GPtrArray *nodes;
	GHashTable *by_guid; /* from a port GUID to the port that has it */
	GHashTable *by_node_guid; /* to the node */
	GStringChunk *ids;
	struct tg_subnet_port *origin; /* where it was discovered from, or NULL */
};

#define TG_EACH_SUBNET_NODE(subnet, node)                                                   \
	for (guint node##_index = 0; node##_index < (subnet)->nodes->len; node##_index++)   \
		for (struct tg_subnet_node * (node) = (subnet)->nodes->pdata[node##_index]; \
		     (node); (node) = NULL)

/* Without port 0. */
#define TG_EACH_SUBNET_PORT(of, port)                              \
	for (__typeof__ (&(of)->ports[0])(port) = &(of)->ports[1]; \
	     (port) <= &(of)->ports[(of)->last_port]; (port)++)

struct tg_subnet *tg_subnet_new(void);
void tg_subnet_free(struct tg_subnet *subnet);

typedef struct tg_subnet tg_subnet;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tg_subnet, tg_subnet_free)

struct tg_subnet_node *tg_subnet_add(struct tg_subnet *subnet, enum tg_node_type type,
				     uint8_t last_port);

/* The first once every port has its GUID, and the second once it has its peer. */
void tg_subnet_index(struct tg_subnet *subnet);
void tg_subnet_find_entrances(struct tg_subnet *subnet);

/* Once the names are final. */
void tg_subnet_mark_shared_names(struct tg_subnet *subnet);

/* Each is NULL if there is none. The second takes an id that has the node's GUID. */
struct tg_subnet_port *tg_subnet_find(const struct tg_subnet *subnet, struct tg_port_id id);
struct tg_subnet_port *tg_subnet_find_of_node(const struct tg_subnet *subnet, struct tg_port_id id);

/* The port that holds the GUID and the LID. */
static inline const struct tg_subnet_port *tg_subnet_end_port(const struct tg_subnet_port *port)
{
	return port->node->type == TG_NODE_SWITCH ? port->node->ports : port;
}

static inline struct tg_port_id tg_subnet_id(const struct tg_subnet_port *port)
{
	return (struct tg_port_id){ tg_subnet_end_port(port)->guid, port->number };
}

/* Of a link's two ports, it is true for one. */
static inline bool tg_subnet_is_first_end(const struct tg_subnet_port *port)
{
	const struct tg_port_id own = tg_subnet_id(port), far = tg_subnet_id(port->peer);

	return own.guid != far.guid ? own.guid < far.guid : own.number < far.number;
}

/* Its link is up, and the node at the far end has not answered. */
static inline bool tg_subnet_leads_to_silence(const struct tg_subnet_port *port)
{
	return port->state > TG_PORT_DOWN && !port->peer;
}

/* Whether the link is inside a switch: between a chassis's chips, or to an aggregation node. */
bool tg_subnet_is_internal(const struct tg_subnet_port *port);

struct tg_port tg_subnet_describe(const struct tg_subnet_port *port);
void tg_subnet_snapshot(const struct tg_subnet *subnet, struct tg_port_id id,
			struct tg_port_snapshot *snapshot);

/* From the origin. False if there is none. */
bool tg_subnet_route(const struct tg_subnet *subnet, const struct tg_subnet_port *port,
		     struct tg_route *route);

/* Has each port without a link remember the peer that it had in `before`. */
void tg_subnet_remember(struct tg_subnet *subnet, const struct tg_subnet *before);

/* With the names, and the links, if they are asked for. NULL without memory. */
struct tg_topology *tg_subnet_topology(const struct tg_subnet *subnet, bool names, bool links);

#endif
