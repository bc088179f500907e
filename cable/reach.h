/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * How the SM reaches each switch: the last sweep's topology, and what has been learned of its links
 * since. A link is named by either end, and one that is not in the topology is ignored.
 */
#ifndef CABLE_REACH_H
#define CABLE_REACH_H

#include "fabric/paths.h"
#include "mad/mad.h"

enum tg_link_state {
	TG_LINK_ACTIVE,
	TG_LINK_SUSPECT, /* the switch behind it did not answer, so another path is better */
	TG_LINK_IDLE, /* it carries SMPs, and no data */
	TG_LINK_DOWN,
};

struct tg_reach {
	struct tg_topology *topology;
	/* By channel: enum tg_link_state. */
	uint8_t *states;
	uint8_t *costs; /* a link that is excluded counts as idle */
	struct tg_paths paths;
	bool current; /* the paths go by the present states, and exclude only unreliable links */
	struct tg_arena arena;
};

/* It takes the topology over, even if it fails for lack of memory. */
struct tg_reach *tg_reach_new(struct tg_topology *topology);
void tg_reach_free(struct tg_reach *reach);

/* NULL without that switch, or without `reach`. */
const struct tg_switch *tg_reach_switch(const struct tg_reach *reach, uint64_t guid);

static inline bool tg_reach_has(const struct tg_reach *reach, uint64_t guid)
{
	return tg_reach_switch(reach, guid);
}

/* Of a switch: its ports with port 0, and its cables to any node. Likewise 0. */
unsigned int tg_reach_ports(const struct tg_reach *reach, uint64_t guid);
unsigned int tg_reach_cables(const struct tg_reach *reach, uint64_t guid);

/* The switch at the other end, unless the link is known to carry no data; or 0. */
uint64_t tg_reach_peer(const struct tg_reach *reach, struct tg_port_id end);
bool tg_reach_has_peers(const struct tg_reach *reach, uint64_t guid);

/* Returns whether the link was thought to be better than that. */
bool tg_reach_demote(struct tg_reach *reach, struct tg_port_id end, enum tg_link_state state);

/* Has the next search for paths do without the link, if it can. */
void tg_reach_exclude(struct tg_reach *reach, struct tg_port_id end);

bool tg_reach_path(const struct tg_reach *reach, uint64_t guid, struct tg_path *path);

/* Whether all its links are active, and none is excluded. */
static inline bool tg_path_is_firm(const struct tg_path *path)
{
	return path->cost < TG_LINK_IDLE;
}

/* Makes `mad` a Get for that port of a switch. Its queue and its tag stay. */
void tg_reach_address(const struct tg_reach *reach, struct tg_route route, struct tg_port_id port,
		      uint16_t attribute, struct tg_mad *mad);

#endif
