/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A small fabric, its SM and its disk, on a simulated clock. The SM hosts the real core, with its
 * worker and its router. The world knows nothing of their decisions, and asserts what must hold of
 * each Set and of each lock.
 */
#ifndef TESTS_UNIT_WORLD_H
#define TESTS_UNIT_WORLD_H

#include "cable/tables.h"
#include "core/state.h"
#include "record/state.h"

/* Ports 1 and 2 of a leaf go to the spines, and 3 to a host. The SM is on port 4 of the first. */
enum node {
	NO_NODE,
	LEAF0,
	LEAF1,
	LEAF2,
	SPINE0,
	SPINE1,
	SPARE, /* a switch with no cable */
	SM_HOST,
	HOST0,
	HOST1,
	HOST2,
	NODES, /* a node's number is its GUID and its LID too */
};

#define PORTS 6 /* of a switch, with port 0 */
#define AT(node, number) ((struct tg_port_id){ node, number })
#define TIME_OUT (800 * TG_MSEC)
#define each_port(at) \
	for (struct tg_port_id(at) = { 1, 1 }; (at).guid < NODES; (at) = next_port(at))

static inline struct tg_port_id next_port(struct tg_port_id at)
{
	return at.number + 1 < PORTS ? AT(at.guid, at.number + 1) : AT(at.guid + 1, 1);
}

static inline bool is_switch(uint64_t node)
{
	return node && node < SM_HOST;
}

struct hardware_port {
	struct tg_port_id cable;
	bool disabled;
	bool up;
	bool active; /* a sweep has found its link up, and it has been since */
	unsigned int sets;
	bool narrow, slow; /* its link trains so */
	bool no_width; /* its PortInfo gives none */
	uint16_t errors[TG_ERRORS_UNCORRECTABLE]; /* as in PortCounters */
	uint8_t link_downed;
};

struct hardware {
	struct hardware_port ports[PORTS];
	uint8_t table[TG_BLOCK];
	bool away; /* it has no power, and is reset when it returns */
	bool silent; /* it acts on requests, and its answers are lost */
	bool configured;
	bool no_counters; /* it does not answer for them */
	bool state_change;
};

struct flight {
	struct sm *sm; /* NULL if its answer goes to nobody */
	struct tg_mad mad;
	uint32_t tid;
	uint8_t response[TG_MAD_SIZE];
	tg_time sent_at;
	tg_time lands_at; /* 0 once it has */
	tg_time answered_at;
};

/* One run of a subnet manager. */
struct sm {
	struct world *world;
	struct tg_core *core;
	const struct tg_backend *backend;
	struct tg_ledger *ledger;
	struct tg_sm_settings settings;
	enum {
		UNLOCKED,
		READ_LOCKED,
		WRITE_LOCKED
	} lock;
	tg_time lead; /* of its clock on the wall */
	tg_time due[TG_THREADS];
	uint64_t last_event;

	bool known[NODES];
	struct sm_port {
		struct tg_port_id peer;
		enum tg_port_state state;
		bool disabled;
		struct tg_port_info info;
	} ports[NODES][PORTS];
	uint8_t tables[2][NODES][TG_BLOCK]; /* by enum tg_lft_kind */
	unsigned int step; /* the next of its sweep; 0 between sweeps */
	tg_time step_at; /* or 0 */
	bool again; /* another sweep is to follow */
};

struct world {
	tg_time now;
	struct hardware nodes[NODES];
	GQueue flights;
	uint32_t tid;
	unsigned int smps;
	GRand *faults; /* if set, SMPs are lost and late, sweeps take time, and threads take any
			  turns */

	struct sm *sm; /* the master */
	struct tg_ledger *ledger; /* its ledger */
	struct sm *standby; /* or NULL */
	struct tg_port_id neighbors[NODES][PORTS]; /* OpenSM keeps these in a file */
	bool no_sweeps; /* but for those that a test asks for */
	bool tops_differ; /* the SM has set SwitchInfo while a Set of the core's was under way */
	bool hears_128; /* the core does, and what sweeps read */
	unsigned int sweeps;

	struct tg_rules rules; /* for each new core */
	tg_time (*router)(
		struct tg_core *core); /* tg_router_turn(), unless a test plays its part */
	unsigned int events[TG_EVENT_KINDS];

	char *file;
	GString *inventory_file;
	tg_time store_at;
	tg_time disk_time;
};

/* world.c */

void world_init(struct world *world);
void world_clear(struct world *world);
void world_pass(struct world *world, tg_time span);

/* As after kill -9: only the file remains, and what is on the wire. */
void world_restart(struct world *world);

/* As it was last stored. */
void world_give_inventory(const struct world *world, struct sm *sm);

/* The master and the standby change places. */
void world_fail_over(struct world *world);

void world_traps(struct world *world, struct tg_port_id at, unsigned int count);
bool world_order(struct world *world, struct tg_order order);
void world_count_events(struct world *world);

/* The cable of that port as `ports` would show it. */
struct tg_record world_record(struct world *world, struct tg_port_id at);

/* Whether some row of `ports` has this port as switched off. */
bool world_lists_off(struct world *world, struct tg_port_id at);

/* Whether the state file wants this port off. */
bool world_stores_off(const struct world *world, struct tg_port_id at);

static inline bool world_one_in(const struct world *world, int n)
{
	return world->faults && !g_rand_int_range(world->faults, 0, n);
}

/* world-fabric.c */

void world_plug(struct world *world, struct tg_port_id a, struct tg_port_id b);
void world_unplug(struct world *world, struct tg_port_id at);
void world_switch_port(struct world *world, struct tg_port_id at, bool off);
void world_power(struct world *world, enum node node, bool on);

static inline struct hardware_port *world_port(struct world *world, struct tg_port_id at)
{
	return &world->nodes[at.guid].ports[at.number];
}

/* Its counter stops when it is full. */
void world_count_errors(struct world *world, struct tg_port_id at, enum tg_error_kind kind,
			unsigned int errors);

/* A bit for each node that the SM's SMPs can reach. */
unsigned int world_reach(struct world *world);
struct tg_port_info world_port_info(struct world *world, struct tg_port_id at);

void world_send(struct sm *sm, const struct tg_mad *mad, uint32_t tid);

/* Lands the SMPs and the answers that are due. */
void world_fly(struct world *world);

/* world-sm.c */

struct sm *sm_new(struct world *world, tg_time lead);
void sm_free(struct sm *sm);
void sm_ask_for_sweep(struct sm *sm);

/* Takes the next step of a sweep. */
void sm_step(struct sm *sm);

/* A whole sweep by the master, at once. */
void world_sweep(struct world *world);

#endif
