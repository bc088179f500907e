/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A fabric as ibnetdiscover describes it: read from a dump, and written again for ibsim. */
#ifndef TOOLS_DEMO_FABRIC_H
#define TOOLS_DEMO_FABRIC_H

#include "config/port-spec.h"
#include "tools/print/writer.h"

enum tg_sim_kind {
	TG_SIM_SWITCH,
	TG_SIM_HOST,
	TG_SIM_ROUTER,
};

struct tg_sim_port {
	struct tg_sim_node *node;
	struct tg_sim_port *peer; /* NULL without a cable */
	uint64_t guid; /* a switch's GUID and LID are those of its port 0 */
	uint16_t lid;
	uint8_t number;
	uint8_t label; /* its number in the dump, which differs if the cable had to be moved */
};

struct tg_sim_node {
	unsigned int index; /* ibsim knows the node as "n" and this number */
	enum tg_sim_kind kind;
	char *id;
	char *name;
	uint64_t guid;
	unsigned int last_port;
	unsigned int hops; /* from the SM, which has 1; 0 if it is not reached */
	struct tg_sim_port ports[]; /* by number, from 0 */
};

struct tg_fabric {
	GPtrArray *nodes;
	uint64_t origin_node, origin_port; /* where the dump was initiated, or 0 */
};

/* Of the dump's own text, only descriptions get there, so that it cannot command ibsim. */
void tg_fabric_write(const struct tg_fabric *fabric, FILE *file);

/* ibsim's options for tables that hold this fabric. */
struct tg_text tg_fabric_sizes(const struct tg_fabric *fabric);

/* The description, or the GUID if other nodes share that. */
struct tg_text tg_sim_label(const struct tg_fabric *fabric, const struct tg_sim_node *node);

/* A port as the dump has it. */
struct tg_port tg_sim_end(const struct tg_sim_port *port);

/* The port's GUID on ibsim, where a host's is the node's plus the port number. */
uint64_t tg_sim_guid(const struct tg_sim_port *port);

/* The lowest port with a cable, or NULL. */
struct tg_sim_port *tg_sim_first_cable(struct tg_sim_node *node);

#endif
