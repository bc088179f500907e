/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Directed routes from the SM to each switch, over the best links that there are. */
#ifndef FABRIC_PATHS_H
#define FABRIC_PATHS_H

#include "fabric/topology.h"

#define TG_MOST_HOPS 63

/* As an SMP carries it. */
struct tg_route {
	uint8_t length;
	uint8_t ports[TG_MOST_HOPS]; /* the port out of each node, from the SM's own */
};

struct tg_path {
	uint8_t sm_port; /* as in the topology */
	uint8_t length;
	uint8_t cost; /* of its worst link */
	struct tg_port_id hops[TG_LONGEST]; /* the port by which it leaves each switch */
};

struct tg_paths {
	const struct tg_topology *topology;
	const uint8_t *costs; /* by channel, and the same both ways */
	/* By switch. */
	uint32_t *entrances; /* the channel towards the SM */
	uint8_t *hops;
	uint32_t *queue;
};

/* With the first two fields set. */
void tg_paths_init(struct tg_paths *paths, struct tg_arena *arena);

/*
 * Gives each switch the shortest of the paths whose worst link costs least. A link that costs
 * `unusable` or more is on none. Call it again when the costs have changed.
 */
void tg_paths_find(struct tg_paths *paths, uint8_t unusable);

static inline bool tg_paths_reach(const struct tg_paths *paths, uint32_t at)
{
	return at == paths->topology->sm_switch || paths->entrances[at] != TG_NOWHERE;
}

/* False if there is none. `at` may be TG_NOWHERE. */
bool tg_paths_get(const struct tg_paths *paths, uint32_t at, struct tg_path *path);

/* The route over the first `hops` links between switches of that path. */
struct tg_route tg_path_route(const struct tg_path *path, unsigned int hops);

/* Whether that route from the SM crosses a link that costs at least `cost`. */
bool tg_paths_is_costly(const struct tg_paths *paths, const struct tg_route *route, uint8_t cost);

#endif
