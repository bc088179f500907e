/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The nodes, ports and cables, with what hardware remembers about them and ibsim does not. */
#ifndef SIM_STRICT_MODEL_H
#define SIM_STRICT_MODEL_H

#include <glib.h>

#include "sim/strict/protocol.h"

#define TG_NEVER G_MAXINT64

enum tg_state {
	TG_DOWN = 1,
	TG_INIT,
	TG_ARMED,
	TG_ACTIVE
};
enum tg_physical_state {
	TG_SLEEP = 1,
	TG_POLLING,
	TG_DISABLED,
	TG_LINK_UP = 5
};

/* Times are those of g_get_monotonic_time(). */
struct tg_sim_port {
	struct tg_sim_node *node;
	unsigned int number;
	struct tg_sim_port *peer, *last_peer; /* by the cable, whether the link is up or not */
	enum tg_state state;
	gint64 training_since; /* 0 unless it is training */
	bool narrow; /* its link has lost all lanes but one */
	unsigned int fec_mode; /* as in PortInfoExtended */
	unsigned int restarts; /* of its training */
	GQueue sets; /* the latest PortInfo Sets */
	struct tg_sim_registers *registers; /* NULL until they are used */

	/* What a reset loses. */
	struct tg_volatile {
		bool disabled, configured;
		uint8_t info[IB_SMP_DATA_SIZE]; /* as last set */
		unsigned int link_downed, key_violations;
		uint64_t symbol_errors; /* besides those that ibsim has */
		uint32_t fec_errors; /* uncorrectable blocks */
		uint16_t multicast_top; /* of a switch, at its port 0 */
		gint64 lease_ends_at; /* 0 unless the M_Key's lease is running out */
	} held;
	uint16_t lid, sm_lid;
	uint8_t lmc;
	bool is_sm;
};

struct tg_sim_node {
	char name[TG_NAME_SIZE];
	bool is_switch, off, silent;
	bool extended_counters; /* 64-bit errors, RS-FEC counters and PortInfoExtended */
	bool has_registers;
	uint64_t vs_key;
	unsigned int vendor_requests, vendor_writes; /* the second are Sets, and Gets that clear */
	gint64 delay;
	GHashTable *blocks; /* of its tables, that were set */
	unsigned int port_count;
	struct tg_sim_port ports[]; /* by number; only a switch uses the first */
};

#define tg_for_each_port(port, node)                          \
	for (struct tg_sim_port * (port) = (node)->ports + 1; \
	     (port) <= (node)->ports + (node)->port_count; (port)++)

struct tg_sim_node *tg_node_add(const char *name, bool is_switch, unsigned int port_count);
struct tg_sim_node *tg_node_find(const char *name);
GList *tg_nodes(void);
/* NULL if it has none of this number. */
struct tg_sim_port *tg_node_port(struct tg_sim_node *node, unsigned int number);

/* The port that holds the LID and the M_Key: on a switch, port 0. */
struct tg_sim_port *tg_end_port(struct tg_sim_port *port);
enum tg_physical_state tg_physical_state(const struct tg_sim_port *port);

/* If two ports have a LID, it leads to the one that was last seen with it. */
void tg_port_set_lid(struct tg_sim_port *port, uint16_t lid, uint8_t lmc, uint16_t sm_lid);
struct tg_sim_port *tg_port_by_lid(uint16_t lid);
/* Where a request would arrive, or NULL. ibsim decides whether it does. */
struct tg_sim_port *tg_destination(struct tg_sim_port *from, const struct tg_datagram *request);

void tg_dump_read_all(void);
/* After a console command that has changed the node's LIDs. */
void tg_dump_read_lids(const struct tg_sim_node *node);

#endif
