/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What is asked of routing for one link, and what comes of it. */
#ifndef ROUTE_AVOIDANCE_H
#define ROUTE_AVOIDANCE_H

#include <stdbool.h>
#include <stdint.h>

/* How much it matters that routes leave a link. They take a worse one only as a last resort. */
enum tg_avoid {
	TG_AVOID_NONE,
	TG_AVOID_NOISY, /* as far as min_uplinks allows */
	TG_AVOID_DRAINED,
	TG_AVOID_LEAVING, /* it is about to go down, so the switches' own traffic must leave too */
	TG_AVOID_DOWN,
};

/* Why routes are left on a link. */
enum tg_obstacle {
	TG_OBSTACLE_NONE,
	TG_OBSTACLE_UNCONFIRMED,
	TG_OBSTACLE_SILENCE,
	TG_OBSTACLE_SWEEP,
	TG_OBSTACLE_NEXT_ROUTING,
	TG_OBSTACLE_OBSERVE,
	TG_OBSTACLE_SWEEP_OFF,
	TG_OBSTACLE_MIN_UPLINKS, /* this and the rest do not pass by themselves */
	TG_OBSTACLE_CREDIT_LOOP,
	TG_OBSTACLE_NO_WAY,
	TG_OBSTACLE_MARKS,
	TG_OBSTACLE_ENGINE,
	TG_OBSTACLE_NO_TABLES,
	TG_OBSTACLES,
};

struct tg_avoidance {
	uint32_t ends[2]; /* the switches, each TG_NOWHERE if it has left */
	uint32_t channel; /* from the first to the second; TG_NOWHERE if the link is not up */
	enum tg_avoid avoid;
	uint32_t weight; /* of noisy links, the heaviest goes first */
	bool wholly; /* a noisy link that may go down at any moment is left as if it were leaving */
	bool dry_run_disabled; /* a dry run counts it as switched off */
	bool incumbent; /* its last outcome was `granted` */
	bool clear; /* or `clear` */
};

/* Of a switch with hosts: its links to other switches, and how many of them are in routing. */
struct tg_uplinks {
	uint32_t kept;
	uint32_t total;
};

struct tg_outcome {
	uint64_t routes; /* from a host to a LID of another, that the switches send over the link */
	uint32_t groups; /* multicast groups whose trees cross it */
	enum tg_obstacle obstacle;
	bool granted; /* routing avoids it as far as it can */
	bool clear; /* the switches have confirmed that there is no such route */
	bool spare; /* the engine has routed with it, and no table need change if it goes */
	bool settled; /* they have confirmed all that is going to change */
};

/* Of avoiding some more links. */
struct tg_impact {
	uint64_t routes; /* over those links now */
	uint64_t routes_left;
	uint32_t entries; /* that would change, in how many blocks of how many switches */
	uint32_t blocks;
	uint32_t switches;
};

static inline bool tg_obstacle_lasts(enum tg_obstacle obstacle)
{
	return obstacle >= TG_OBSTACLE_MIN_UPLINKS;
}

/* NULL beyond the last. */
const char *tg_obstacle_text(unsigned int obstacle);

#endif
