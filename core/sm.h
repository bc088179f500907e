/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * What the core needs of the subnet manager that hosts it. plugin/ has these operations for OpenSM,
 * standalone/ for a process beside any SM, and tests/unit/world-sm.c for a simulated one. Each gets
 * the host's context first.
 */
#ifndef CORE_SM_H
#define CORE_SM_H

#include "cable/ledger.h"
#include "cable/sweeps.h"
#include "config/options.h"
#include "record/status.h"
#include "trap/port-info.h"

struct tg_sm_settings {
	enum tg_sm_state state;
	struct tg_sm_rules rules;
	bool leaving_standby; /* it is taking over, and has yet to end a sweep */
	bool exiting;
	uint32_t max_wire_smps;
};

/* What is only copied if it is needed. */
enum tg_topology_extra {
	TG_NO_EXTRAS,
	TG_WITH_NAMES,
	TG_WITH_CABLES, /* the names too */
	TG_WITH_ROUTING, /* the weights, rates and roots that the engine has used */
};

/* One end of a link, as the SM has last read it. */
struct tg_link_end {
	struct tg_port_id id;
	struct tg_route route;
	struct tg_port_info info;
	uint8_t vendor_info[TG_SMP_DATA_SIZE]; /* MlnxExtPortInfo */
	bool extended_speeds;
};

/* The SM keeps two unicast tables for each switch. */
enum tg_lft_kind {
	TG_LFT_HELD, /* as the switch has confirmed it */
	TG_LFT_NEW, /* as the SM is to send it, and as the SA's paths go */
};

struct tg_lft {
	uint8_t *ports;
	uint32_t size; /* whole blocks; 0 if there is no such table */
};

enum tg_groups_state {
	TG_NO_MORE_GROUPS, /* in this block or any later one */
	TG_NO_GROUPS,
	TG_GROUPS_ROUTED,
	TG_GROUPS_DUE, /* the SM has yet to route one of them */
};

/* For detours. All are called with the subnet lock held for writing, unless a table is only read.
 */
struct tg_table_ops {
	struct tg_lft (*lft)(void *sm, const struct tg_switch *sw, enum tg_lft_kind kind);
	void (*block_changed)(void *sm, const struct tg_switch *sw, uint32_t block);

	/* Whether the discovery that has just ended has found the same switches. */
	bool (*has_same_switches)(void *sm, const struct tg_topology *topology);

	/* Gives each node whose own directed route has a link of that cost the one of `paths`. */
	void (*mend_routes)(void *sm, const struct tg_paths *paths, uint8_t cost);

	/* Blocks of multicast groups, as images; see route/graft.h. */
	enum tg_groups_state (*groups)(void *sm, unsigned int block);
	void (*read_groups)(void *sm, const struct tg_topology *topology, unsigned int block,
			    uint32_t groups, uint32_t *image);
	void (*write_groups)(void *sm, const struct tg_topology *topology, unsigned int block,
			     uint32_t groups, const uint32_t *image);
	void (*reroute_groups)(void *sm, unsigned int block, uint32_t groups);

	/* Returns whether MulticastFDBTop was too low for those groups. It is then ours to set. */
	bool (*raise_top)(void *sm, const struct tg_switch *sw);

	/* Whether each tree that the SM builds is to come through tg_core_move_tree(). */
	void (*hand_over_trees)(void *sm, bool wanted);
	bool (*has_smps_out)(void *sm);
};

/* For Reports to subscribers. No lock is held. */
struct tg_report_ops {
	void (*post)(void *sm, const struct tg_work *work);
	void (*drop_all)(void *sm);
	tg_time (*run)(void *sm); /* returns when the worker is to call it again */
	void (*configure)(void *sm, const struct tg_options *options);
	size_t (*subscribers)(void *sm, uint32_t *cursor, struct tg_subscriber_record *rows,
			      size_t room);
};

struct tg_sm_ops {
	/* With any lock or none. */
	tg_time (*now)(void *sm);
	struct tg_moment (*moment)(void *sm);
	struct tg_sm_settings (*settings)(void *sm);
	void (*log)(void *sm, const char *line);
	uint32_t (*next_tid)(void *sm);

	/* The subnet lock, which comes before every lock of the core's. */
	void (*lock)(void *sm, bool for_writing);
	void (*unlock)(void *sm);

	/* With the subnet lock. */
	tg_look_fn *look;
	struct tg_topology *(*topology)(void *sm,
					enum tg_topology_extra extra); /* NULL without memory */
	bool (*link)(void *sm, struct tg_port_id of_node, struct tg_link_end ends[2]);
	uint64_t (*m_key)(void *sm, uint64_t guid);
	/* Fills in the LID, the SL and any VS key, by its GUID. */
	bool (*address)(void *sm, struct tg_mad *mad);
	bool (*switch_info)(void *sm, uint64_t guid, uint8_t *wanted); /* false if it has left */

	/* With no lock. Each MAD that is sent must be answered, or time out. */
	bool (*send)(void *sm, const struct tg_mad *mad, uint32_t tid);
	void (*sweep)(void *sm, enum tg_sweep sweep);
	void (*status)(void *sm, struct tg_status *status);

	const struct tg_report_ops *reports;
	const struct tg_table_ops *tables; /* NULL if the SM is foreign */
};

#endif
