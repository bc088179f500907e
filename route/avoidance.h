/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What is asked of routing for one link, and what comes of it. */
#ifndef ROUTE_AVOIDANCE_H
#define ROUTE_AVOIDANCE_H

#include <stdbool.h>
#include <stdint.h>
#include <stddef.h>

/* How much it matters that routes leave a link. They take a worse one only as a last resort. */
enum tg_avoid {
	TG_AVOID_NONE,
	TG_AVOID_NOISY, /* as far as min_uplinks allows */
	TG_AVOID_DRAINED,
	TG_AVOID_LEAVING, /* it is about to go down, so the switches' own traffic must leave too */
	TG_AVOID_DOWN,
};

/* Why routes are left on a link. Those from MIN_UPLINKS on do not pass by themselves. */
/* clang-format off */
#define TG_OBSTACLE_TABLE(ROW) \
	ROW(NONE, "") \
	ROW(UNCONFIRMED, "the switches have yet to confirm their tables") \
	ROW(SILENCE, "a switch does not answer") \
	ROW(SWEEP, "OpenSM has to sweep first") \
	ROW(NEXT_ROUTING, "sweep_on_trap is FALSE, so the next routing moves them") \
	ROW(OBSERVE, "observe is on") \
	ROW(SWEEP_OFF, "OpenSM's console has turned sweeps off") \
	ROW(MIN_UPLINKS, "min_uplinks keeps the link in routing") \
	ROW(CREDIT_LOOP, "no way round is free of credit loops and has the MTU") \
	ROW(NO_WAY, "routes have no other way") \
	ROW(MARKS, "the routing engine has not done without the link") \
	ROW(ENGINE, "the routing engine cannot avoid the link") \
	ROW(NO_TABLES, "there are no forwarding tables to go by")

#define TG_OBSTACLE_ID(id, text) TG_OBSTACLE_##id,
#define TG_OBSTACLE_TEXT(id, text) text,
enum tg_obstacle { TG_OBSTACLE_TABLE(TG_OBSTACLE_ID) TG_OBSTACLES };
/* clang-format on */

struct tg_avoidance {
	uint32_t ends[2]; /* the switches, each TG_NOWHERE if it has left */
	uint32_t channel; /* from the first to the second; TG_NOWHERE if the link is not up */
	enum tg_avoid avoid;
	uint32_t weight; /* of noisy links, the heaviest goes first */
	bool as_leaving; /* it is noisy, and may go down at any moment */
	bool dry_run_disabled; /* a dry run counts it as switched off */
	bool was_granted; /* its last outcome was `granted` */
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
static inline const char *tg_obstacle_text(unsigned int obstacle)
{
	static const char *const texts[] = { TG_OBSTACLE_TABLE(TG_OBSTACLE_TEXT) };

	return obstacle < TG_OBSTACLES ? texts[obstacle] : NULL;
}

#endif
