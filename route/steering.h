/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Keeps the switches' tables in line with the avoidance requests, from one routing of OpenSM's to
 * the next. It takes requests, hands out SMPs, and takes their answers.
 */
#ifndef ROUTE_STEERING_H
#define ROUTE_STEERING_H

#include "fabric/paths.h"
#include "route/choice.h"
#include "route/rollout.h"
#include "trap/time.h"

/* OpenSM's topology is relied on only once both ends of a link say that no port has changed. */
enum tg_table_request_kind {
	TG_QUERY_SWITCH, /* get SwitchInfo */
	TG_SET_BLOCK, /* set a block of the linear forwarding table */
};

struct tg_table_request {
	enum tg_table_request_kind kind;
	struct tg_block block; /* a query has only the switch */
};

enum tg_table_result {
	TG_RESULT_FAILED,
	TG_RESULT_DONE,
	TG_RESULT_CHANGED, /* the query found PortStateChange */
};

/* The SMPs that are out to one switch, and what its last answers said. */
struct tg_switch_state {
	tg_time queried_until;
	tg_time retry_at;
	uint8_t failures;
	uint8_t sent;
	bool to_query;
	bool querying;
	bool changed;
};

/* What the switches have yet to confirm of the LIDs whose entries lead over a link. */
struct tg_unconfirmed {
	int64_t routes; /* more in their tables than in the plan */
	enum {
		TG_ALL_CONFIRMED,
		TG_UNCONFIRMED_SWITCH_PATHS, /* the switches', and no route between hosts */
		TG_UNCONFIRMED_CLEAN_PATHS, /* the hosts' new paths use no avoided link */
		TG_UNCONFIRMED_ANY_PATHS,
	} entries;
};

enum tg_need {
	TG_NEEDS_NOTHING,
	TG_NEEDS_SWEEP, /* for a noisy link */
	TG_NEEDS_SWEEP_ORDERED, /* for a drain or a disable, whatever sweep_on_trap says */
};

struct tg_steering {
	const struct tg_topology *topology;
	struct tg_detour_plan *plan;
	struct tg_choice choice;
	struct tg_rollout rollout;
	struct tg_paths paths; /* by links that are not avoided, if they can */
	bool has_detours; /* some link has been avoided, or some entry moved */
	bool marked; /* the engine has avoided some link itself */
	bool lagging; /* some of `avoid` is not as chosen */
	bool reconnect;
	enum tg_need need;
	uint64_t changes; /* of `avoid` */

	/* By channel. */
	uint8_t *avoid; /* what is in effect: detours, or the engine's marks */
	struct tg_unconfirmed *unconfirmed; /* see route/outcome.h */

	/* By switch. */
	struct tg_switch_state *switches;
	bool *busy;
	uint32_t *queue;

	struct tg_walk walk;
	struct tg_arena arena;
};

/* NULL beyond the limits or the memory. The fabric must outlast it. */
struct tg_steering *tg_steering_new(const struct tg_topology *topology);
void tg_steering_free(struct tg_steering *steering);

/* Follows the requests with no query, as a sweep has just ended. Fill `rollout.held` first. */
void tg_steering_start(struct tg_steering *steering, const struct tg_avoidances *avoidances);

/* Follows new requests as far as the switches' answers allow. Repeat it after each answer. */
void tg_steering_request(struct tg_steering *steering, const struct tg_avoidances *avoidances,
			 tg_time now);

/* Plans up to that many LIDs, and returns whether the plan is done. Nothing is sent until then. */
bool tg_steering_plan(struct tg_steering *steering, unsigned int lids);

/* False if there is none before the deadline or an answer. Each must get exactly one answer. */
bool tg_steering_next(struct tg_steering *steering, tg_time now, struct tg_table_request *request);
void tg_steering_answer(struct tg_steering *steering, const struct tg_table_request *request,
			enum tg_table_result result, tg_time now);
tg_time tg_steering_deadline(const struct tg_steering *steering, tg_time now);

/* Whether every way from the SM to that switch has a link that is down. */
static inline bool tg_steering_is_cut_off(const struct tg_steering *steering, uint32_t at)
{
	return !tg_paths_reach(&steering->paths, at);
}

/*
 * After tg_steering_start() and any planning: takes `rollout.held` to the plan, for OpenSM to send
 * in any order. A column stays for the rollout if that could make a loop of it, and the loop would
 * be our doing: we have moved its entries or marked a link now, or did so `before`, which may be
 * NULL.
 */
void tg_steering_follow_routing(struct tg_steering *steering, const struct tg_steering *before);

/* The same if the unicast cache has spared the engine its run: all is left for the rollout. */
void tg_steering_follow_cache(struct tg_steering *steering, const struct tg_avoidances *avoidances);

#endif
