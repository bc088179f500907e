/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The switches' ways to one LID while detours are sought: the engine's, and the new. Only those
 * near an avoided link are looked at, so the work does not grow with the fabric.
 */
#ifndef ROUTE_WAYS_H
#define ROUTE_WAYS_H

#include "fabric/topology.h"
#include "route/avoidance.h"

/* What routes are to keep off. */
struct tg_obstructions {
	/* By channel. */
	uint8_t *avoid; /* enum tg_avoid */
	bool *overloaded; /* by detours, so the engine's own routes may leave it too */

	/* By switch. */
	bool *impaired; /* some link of it is avoided */
	bool *dead; /* all of them are down */

	uint32_t *switches; /* the live ones that have a channel of either kind */
	uint32_t count;
};

/* After a change of its channels. */
void tg_obstructions_update(struct tg_obstructions *obstructions,
			    const struct tg_topology *topology);

struct tg_course {
	uint32_t exit;
	struct tg_quality quality;
	uint8_t hops; /* TG_FAR if there is no way */
	uint8_t mtu;
	uint8_t worst; /* enum tg_avoid, of its links */
};

struct tg_way {
	uint32_t search; /* the rest is stale unless this is the present one */
	uint32_t hosts; /* the hosts whose packets pass through an open switch */
	struct tg_course old, new;
	bool overloaded; /* the engine's way */
	bool open;
	bool needed;
	bool taken; /* the new way is in the column */
	bool bound; /* to the engine's port */
};

/* The routes that the ways of one search add to a channel. */
struct tg_shift {
	uint32_t search;
	int32_t routes;
};

struct tg_ways {
	const struct tg_topology *topology;
	const struct tg_obstructions *obstructions;
	const uint64_t *routes; /* by channel, with the engine's column for this LID */

	uint32_t lid;
	uint32_t search;
	struct tg_way *list; /* by switch; only those that have been looked at are known */
	uint32_t *open; /* the switches that may need another way; those that must come first */
	uint32_t open_count;
	unsigned int farthest; /* the most hops of any way that is known */
	uint32_t *trail;
	struct tg_shift *shifts; /* by channel */
};

/* With the first three fields set. */
void tg_ways_init(struct tg_ways *ways, struct tg_arena *arena);

/*
 * Opens each switch whose route crosses an obstruction. With `reconnect`, also those that the
 * engine has left without a route to the SM, and the SM's own if it has none to a switch.
 */
void tg_ways_begin(struct tg_ways *ways, uint32_t lid, bool reconnect);

/* Finds that switch's way by the engine's column, and opens it unless that will do. */
void tg_ways_look_at(struct tg_ways *ways, uint32_t at);

static inline struct tg_way *tg_way_behind(const struct tg_ways *ways, uint32_t channel)
{
	return &ways->list[ways->topology->channels[channel].to];
}

/* The way out by that channel, and on by `rest`. */
static inline struct tg_course tg_ways_extend(const struct tg_ways *ways, uint32_t exit,
					      const struct tg_course *rest)
{
	const struct tg_channel *out = &ways->topology->channels[exit];
	const uint8_t avoid = ways->obstructions->avoid[exit];

	return (struct tg_course){ exit, tg_quality_of_both(rest->quality, out->quality),
				   rest->hops + 1, rest->mtu < out->mtu ? rest->mtu : out->mtu,
				   rest->worst > avoid ? rest->worst : avoid };
}

static inline uint64_t tg_ways_routes(const struct tg_ways *ways, uint32_t channel)
{
	const struct tg_shift *shift = &ways->shifts[channel];

	return ways->routes[channel] + (shift->search == ways->search ? shift->routes : 0);
}

/* Adds that many hosts' routes from there on. A switch with no new way goes by the engine's. */
void tg_ways_shift(struct tg_ways *ways, uint32_t exit, int32_t hosts);

#endif
