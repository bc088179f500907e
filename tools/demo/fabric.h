/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A fabric as ibnetdiscover describes it: read from a dump, and written again for ibsim. */
#ifndef TOOLS_DEMO_FABRIC_H
#define TOOLS_DEMO_FABRIC_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

#include "cable/event.h"

#define TG_DUMP_MAX_MIB 64
#define TG_DUMP_MAX_NODES 20000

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
};

struct tg_sim_node {
	unsigned int index; /* ibsim knows the node as "n" and this number */
	enum tg_sim_kind kind;
	char *id;
	char *name;
	uint64_t guid;
	unsigned int last_port;
	struct tg_sim_port ports[]; /* by number, from 0 */
};

struct tg_fabric {
	GPtrArray *nodes;
	uint64_t origin_node, origin_port; /* where the dump was initiated, or 0 */
};

/* "-" is standard input. Says why if it fails, and returns NULL. */
struct tg_fabric *tg_fabric_read(const char *path);
void tg_fabric_free(struct tg_fabric *fabric);

/* Of the dump's own text, only descriptions get there, so that it cannot command ibsim. */
void tg_fabric_write(const struct tg_fabric *fabric, FILE *file);

/* ibsim's options for tables that hold this fabric. g_free() it. */
char *tg_fabric_sizes(const struct tg_fabric *fabric);

/* A port as the dump has it. */
struct tg_port tg_sim_end(const struct tg_sim_port *port);

/* The port's GUID on ibsim, where a host's is the node's plus the port number. */
uint64_t tg_sim_guid(const struct tg_sim_port *port);

/* The lowest port with a cable, or NULL. */
struct tg_sim_port *tg_sim_first_cable(struct tg_sim_node *node);

/* ibsim attaches a program to a switch, or to a host's port 1. */
bool tg_sim_can_attach(const struct tg_sim_node *node);

#endif
