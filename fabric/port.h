/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A physical port: what identifies it, and what people know it by. */
#ifndef FABRIC_PORT_H
#define FABRIC_PORT_H

#include <stdbool.h>
#include <stdint.h>

#define TG_NAME_SIZE 128 /* a description has 64 bytes; a node name map may give more */

struct tg_port_id {
	uint64_t guid; /* the port GUID, which all ports of a switch share; 0 for no port */
	uint8_t number;
};

static inline bool tg_same_port(struct tg_port_id a, struct tg_port_id b)
{
	return a.guid == b.guid && a.number == b.number;
}

/* A node that only a plan has gets a GUID with this start, which is no vendor's. */
#define TG_MADE_UP_GUIDS UINT64_C(0xffff000000000000)

static inline bool tg_is_made_up(uint64_t guid)
{
	return guid >= TG_MADE_UP_GUIDS;
}

/* A switch has the number that NodeInfo gives it. */
enum tg_node_type {
	TG_NODE_UNKNOWN,
	TG_NODE_HOST, /* or a router */
	TG_NODE_SWITCH,
};

/* How a switch's front panel is labelled; see fabric/labels.h. */
enum tg_panel {
	TG_PANEL_UNKNOWN,
	TG_PANEL_HDR,
	TG_PANEL_HDR_SPLIT,
	TG_PANEL_NDR,
	TG_PANEL_NDR_SPLIT,
	TG_PANELS,
};

/* All but `id` is zero or empty where it is not known. */
struct tg_port {
	struct tg_port_id id;
	uint64_t node_guid; /* what a node name map goes by */
	uint16_t lid;
	uint8_t lmc;
	enum tg_node_type type;
	char name[TG_NAME_SIZE];
	bool name_shared; /* with another node */
	uint8_t panel; /* enum tg_panel; no file stores it */
};

/* What the SM knows of a port and its peer at one moment. */
struct tg_port_snapshot {
	struct tg_port port;
	struct tg_port peer; /* zero if it knows of none */
	bool linked; /* the link is in its topology now; otherwise it only remembers the peer */
	bool disabled;
	uint8_t port_state; /* enum tg_port_state */
};

/* Of a port that has left the subnet, only the id is known. */
typedef void tg_look_fn(void *context, struct tg_port_id id, struct tg_port_snapshot *snapshot);

/* The port's own GUID stands in while its node's is unknown. */
static inline uint64_t tg_node_guid(const struct tg_port *port)
{
	return port->node_guid ?: port->id.guid;
}

#endif
