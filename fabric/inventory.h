/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Every cable as it should be, and as it is. What it should be is learned, unless a plan says it:
 * its two ends, and the best width and speed that it has had. Nothing leaves the inventory because
 * it has left the fabric.
 */
#ifndef FABRIC_INVENTORY_H
#define FABRIC_INVENTORY_H

#include <glib.h>

#include "fabric/index.h"
#include "fabric/pool.h"
#include "fabric/topology.h"
#include "trap/port-counters.h"
#include "trap/bit-errors.h"
#include "trap/register-query.h"

#define TG_MOST_KNOWN_NODES 131072
#define TG_MOST_KNOWN_CABLES 262144
#define TG_MOST_SERIALS 4096

/* A switch, or one port of a host. */
struct tg_known_node {
	struct tg_node node; /* zero in a free slot */
	uint32_t *cables; /* each port's slot + 1, or 0 */
	uint32_t cable_count;
	uint32_t first_sweep, last_sweep; /* that had it; 0 for none */
	struct tg_known_node *host,
		*next_of_host; /* the first of its host's adapters, and the next */
	bool announced_gone;
	/* Of its agent for counters. */
	bool has_answered;
	uint8_t counter_sets; /* enum tg_counter_set */
	uint8_t silences; /* in a row */
	tg_time silent_until;
	struct tg_device device;
	tg_time device_rests_until; /* after it has not answered in the vendor's class; or 0 */
};

enum tg_presence {
	TG_UNSEEN, /* this SM has yet to look, as master */
	TG_PRESENT, /* the link is Active, between the expected ports */
	TG_IDLE, /* it has trained, and carries no data */
	TG_MISSING,
	TG_MOVED, /* one of its ports leads elsewhere */
};

struct tg_known_end {
	struct tg_known_node *node;
	uint8_t number;
	uint8_t misses; /* polls in a row that have brought no counters */
	bool clear_full; /* a release has asked for it */
	bool high_ber; /* at the last reading of its registers */
	struct tg_bit_error_mark bit_errors;
	uint32_t link_downed; /* this and the next are as at the cable's `downed_at` */
	float packets;
	struct tg_port_id found; /* where the port leads instead, or zero */
	struct tg_tally tally;
	float excess[TG_ERROR_KINDS]; /* its errors beyond those that it may have */
};

/* What a cable should be. */
struct tg_cable_spec {
	struct tg_port_id ends[2];
	uint8_t width; /* this and the next are as in struct tg_training; 0 until they are read */
	uint16_t speed;
	bool accepted; /* by an operator, although the ports could do better */
	/* These are not stored, as the plan is read at each start. */
	bool planned;
	uint16_t planned_gigabits; /* or 0 */
};

/* Why a cable's modules are to be read. */
enum tg_module_need {
	TG_MODULES_KNOWN,
	TG_MODULES_MAY_BE_NEW, /* its link has trained again */
	TG_MODULES_ARE_SUSPECT, /* it has a new cause */
};

/* A module, or a cable's plug, that was in a link when that went bad. */
struct tg_serial {
	struct tg_port_id at;
	char number[TG_MODULE_TEXT_SIZE];
	bool removed; /* another has been read at that port since */
};

struct tg_known_cable {
	struct tg_cable_spec spec; /* zero in a free slot; a switch comes first */
	enum tg_presence presence; /* only tg_known_set_presence() sets it */
	bool held; /* it is off or in Init by our own doing */
	bool poll_now;
	uint8_t modules; /* enum tg_module_need */
	uint32_t last_sweep;
	tg_time changed_at; /* when it last became Active, or ceased to be */
	tg_time read_at; /* one of its ports, between sweeps */
	tg_time downed_at; /* when LinkDowned was last read at both ends, or 0 */
	struct tg_training training; /* zero until it is read, each time that it becomes Active */
	struct tg_known_end ends[2];
};

struct tg_inventory {
	struct tg_pool nodes, cables;
	struct tg_index index; /* of the nodes, by port GUID */
	uint32_t sweep; /* the last */
	uint32_t version; /* rises with each change in what is expected */
	uint32_t unlearned; /* links of the last sweep, for which there was no room */
	uint32_t planned; /* cables */
	struct tg_serial *serials; /* the oldest first */
	uint32_t serial_count;
};

/* What is expected, as plain data. */
struct tg_inventory_list {
	GArray *nodes; /* struct tg_node */
	GArray *cables; /* struct tg_cable_spec */
	GArray *serials; /* struct tg_serial */
};

/* Declares an empty one that lasts as long as its scope. */
#define TG_INVENTORY_LIST(name)                                                           \
	__attribute__((cleanup(tg_inventory_list_clear))) struct tg_inventory_list name = \
		tg_inventory_list_empty()

struct tg_inventory_list tg_inventory_list_empty(void);
void tg_inventory_list_clear(struct tg_inventory_list *list);

#define tg_known_node_at(inventory, slot) \
	((struct tg_known_node *)(inventory)->nodes.slots + (slot))
#define tg_known_cable_at(inventory, slot) \
	((struct tg_known_cable *)(inventory)->cables.slots + (slot))

void tg_inventory_init(struct tg_inventory *inventory, struct tg_arena *arena);

/* Drops every cable and node. */
void tg_inventory_clear(struct tg_inventory *inventory);

/* Each is NULL if there is none. */
struct tg_known_node *tg_inventory_node(const struct tg_inventory *inventory, uint64_t guid);
struct tg_known_cable *tg_inventory_cable(const struct tg_inventory *inventory,
					  struct tg_port_id port);
struct tg_known_cable *tg_known_node_cable(const struct tg_inventory *inventory,
					   const struct tg_known_node *node, unsigned int number);

/* Runs the statement that follows for each cable of a node. */
#define TG_EACH_KNOWN_CABLE(inventory, of, cable)                              \
	for (unsigned int cable##_port = (of)->node.port.id.number;            \
	     cable##_port <= (of)->node.last_port; cable##_port++)             \
		for (const struct tg_known_cable *(cable) =                    \
			     tg_known_node_cable(inventory, of, cable##_port); \
		     (cable); (cable) = NULL)

/* Both give NULL without room. A cable takes the place of those at its ports, if its nodes are
 * known. */
struct tg_known_node *tg_inventory_add_node(struct tg_inventory *inventory,
					    const struct tg_node *node);
struct tg_known_cable *tg_inventory_add_cable(struct tg_inventory *inventory,
					      struct tg_cable_spec spec);

void tg_inventory_drop_cable(struct tg_inventory *inventory, struct tg_known_cable *cable);

/* Another node takes its place, with all of its cables. */
void tg_inventory_replace_node(struct tg_inventory *inventory, struct tg_known_node *known,
			       const struct tg_node *node);

/* After any of those: drops the nodes that have no cable, and finds each host's adapters. */
void tg_inventory_tidy(struct tg_inventory *inventory);

/* Adds a page to the list. The cursor starts at 0; false at the end. */
bool tg_inventory_list(const struct tg_inventory *inventory, uint32_t *cursor,
		       struct tg_inventory_list *list);

/* The list's cables take the place of others at their ports. */
void tg_inventory_load(struct tg_inventory *inventory, const struct tg_inventory_list *list);

/* The oldest gives way. */
void tg_inventory_add_serial(struct tg_inventory *inventory, const struct tg_serial *serial);

void tg_known_set_presence(struct tg_known_cable *cable, enum tg_presence presence, tg_time now);

/* The link has trained so. A better width or speed is expected from then on. */
void tg_inventory_note_training(struct tg_inventory *inventory, struct tg_known_cable *cable,
				struct tg_training training);

static inline struct tg_port tg_known_port(const struct tg_known_end *end)
{
	struct tg_port port = end->node->node.port;

	port.id.number = end->number;
	return port;
}

static inline unsigned int tg_known_side(const struct tg_known_cable *cable, struct tg_port_id id)
{
	return !tg_same_port(cable->spec.ends[0], id);
}

static inline bool tg_known_is_switch(const struct tg_known_node *node)
{
	return node->node.port.type == TG_NODE_SWITCH;
}

/* Whether the last sweep had it. */
static inline bool tg_inventory_has_found(const struct tg_inventory *inventory,
					  const struct tg_known_node *node)
{
	return node->last_sweep && node->last_sweep == inventory->sweep;
}

#endif
