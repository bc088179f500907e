/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The fabric to simulate, and where on it the SM, the subscriber and the bad cables are. */
#ifndef TOOLS_DEMO_FABRIC_H
#define TOOLS_DEMO_FABRIC_H

#include "config/port-spec.h"
#include "tools/print/writer.h"

#define TG_MOST_BABBLING 200

enum tg_sim_kind {
	TG_SIM_SWITCH,
	TG_SIM_HOST,
	TG_SIM_ROUTER,
};

struct tg_sim_port {
	struct tg_sim_node *node;
	struct tg_sim_port *peer; /* NULL without a cable */
	struct tg_sim_port *next; /* in the whole fabric */
	uint64_t guid; /* a switch's GUID and LID are those of its port 0 */
	uint16_t lid;
	uint8_t label; /* its number in the dump */
	uint8_t number; /* on ibsim, which differs if the cable had to be moved */
};

struct tg_sim_node {
	unsigned int index; /* ibsim knows the node as "n" and this number */
	enum tg_sim_kind kind;
	const char *id; /* in the dump, interned */
	char *name;
	uint64_t guid;
	unsigned int last_port;
	unsigned int hops; /* from the SM, which has 1; 0 if it is not reached */
	struct tg_sim_port ports[]; /* by label, from 0 */
};

#define tg_for_each_port(port, of)                                                          \
	for (struct tg_sim_port * (port) = &(of)->ports[1]; (port) && (port)->node == (of); \
	     (port) = (port)->next)

extern struct tg_sim_fabric {
	GQueue nodes;
	struct tg_sim_port *ports, *last; /* all of them, with port 0 of each switch */
	uint64_t origin_node, origin_port; /* where the dump was initiated, or 0 */
	struct tg_sim_port *sm, *listener;
	const char *sm_reason; /* why it runs there */
	GPtrArray *bad_ports; /* in the order in which they fail */
	const char *speed; /* of every link, since ibsim gives up if two ends differ */
} tg_sim;

struct tg_sim_node *tg_sim_add_node(enum tg_sim_kind kind, unsigned int last_port);

/* Reads what ibnetdiscover prints; "-" is standard input. Exits if the file is not usable. */
void tg_sim_read_dump(const char *path);

/* From --sm, --port and --ports, which may be NULL or 0. Exits if they cannot be met. */
void tg_sim_choose_roles(const char *sm, char *const *named, unsigned int count);

/* For ibsim. Of the dump's own text, only descriptions get there, so it cannot command ibsim. */
void tg_sim_write_node(struct tg_sim_node *node, FILE *file);

/* ibsim's options for tables that hold this fabric. */
struct tg_text tg_sim_sizes(void);

/* The description, or the GUID if other nodes share that. */
struct tg_text tg_sim_label(const struct tg_sim_node *node);

/* A port as the dump has it. */
struct tg_port tg_sim_end(const struct tg_sim_port *port);

/* The port's GUID on ibsim, where a host's is the node's plus the port number. */
uint64_t tg_sim_guid(const struct tg_sim_port *port);

#endif
