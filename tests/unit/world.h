/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A small fabric, its SM and its disk, on a simulated clock: all that cable/ and record/ meet in
 * the plugin. It knows nothing of their decisions, and asserts what must hold of each Set.
 */
#ifndef TESTS_UNIT_WORLD_H
#define TESTS_UNIT_WORLD_H

#include <glib.h>

#include "cable/switch-query.h"
#include "cable/orders.h"
#include "cable/moment.h"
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
	NODES,
};

#define PORTS 6 /* of a switch, with port 0 */
#define AT(node, number) ((struct tg_port_id){ node, number })

struct hardware_port {
	struct tg_port_id cable;
	bool disabled;
	bool up;
	bool active; /* a sweep has found its link up, and it has been since */
	unsigned int sets;
};

struct hardware {
	struct hardware_port ports[PORTS];
	bool away; /* it has no power, and is reset when it returns */
	bool silent; /* it acts on requests, and its answers are lost */
	bool configured;
	bool state_change;
};

struct flight {
	struct tg_smp smp;
	bool inspecting;
	struct tg_answer answer;
	tg_time lands_at; /* 0 once it has */
	tg_time answered_at; /* 0 if nobody waits */
};

struct world {
	tg_time now;
	struct hardware nodes[NODES];

	/* OpenSM. */
	bool known[NODES];
	struct tg_port_id picture[NODES][PORTS];
	struct tg_port_id neighbors[NODES][PORTS];
	bool no_sweeps; /* but for those that a test asks for */
	bool tops_differ; /* it has set SwitchInfo while a Set of ours was under way */
	tg_time sweep_at;
	unsigned int sweeps;

	/* The plugin. */
	struct tg_rules rules;
	struct tg_ledger *ledger;
	uint64_t runs;
	struct tg_probes probes;
	bool hears_128; /* and what sweeps read */
	struct tg_inspections inspections;
	GQueue flights;
	unsigned int events[TG_EVENT_KINDS];
	unsigned int smps;

	/* What routing answers. */
	enum tg_hold verdict;
	struct tg_outcome outcome;
	uint64_t avoidances;

	char *file;
	tg_time store_at;
	tg_time disk_time;

	GRand *faults; /* if set, SMPs are lost and late */
};

void world_init(struct world *world);
void world_clear(struct world *world);

void world_pass(struct world *world, tg_time span);
void world_sweep(struct world *world);

/* As after kill -9: only the file remains, and what is on the wire. */
void world_restart(struct world *world);

/* For another SM, which the caller keeps until it takes over. The last one is then the caller's. */
struct tg_ledger *world_new_ledger(struct world *world);
void world_take_over(struct world *world, struct tg_ledger *ledger);

void world_snapshot(const struct tg_ledger *ledger, struct tg_moment moment,
		    struct tg_snapshot *snapshot);

void world_traps(struct world *world, struct tg_port_id at, unsigned int count);
bool world_order(struct world *world, struct tg_order order);

void world_plug(struct world *world, struct tg_port_id a, struct tg_port_id b);
void world_unplug(struct world *world, struct tg_port_id at);
void world_switch_port(struct world *world, struct tg_port_id at, bool off);
void world_power(struct world *world, enum node node, bool on);

static inline struct hardware_port *world_port(struct world *world, struct tg_port_id at)
{
	return &world->nodes[at.guid].ports[at.number];
}

/* A bit for each node that the SM's SMPs can reach. */
unsigned int world_reach(struct world *world);

struct tg_port_snapshot world_look(struct world *world, struct tg_port_id at);

/* The cable of that port as `ports` would show it; blank if it has none. */
struct tg_record world_record(struct world *world, struct tg_port_id at);

/* Whether some row of `ports` has this port as switched off. */
bool world_lists_off(struct world *world, struct tg_port_id at);

#endif
