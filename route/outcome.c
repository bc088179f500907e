// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/outcome.h"

/* Counts the routes in the tables that the switches hold. True if they have more to confirm. */
static bool count_held(struct tg_steering *steering, uint32_t channel, uint64_t *routes)
{
	const struct tg_fabric *fabric = steering->fabric;
	const struct tg_channel *link = &fabric->channels[channel];
	struct tg_rollout *rollout = &steering->rollout;
	bool unsettled = false;

	*routes = tg_plan_routes(steering->plan, channel);
	for (uint32_t lid = 1; rollout->unfinished && lid < fabric->lid_count; lid++) {
		const size_t start = tg_column_at(fabric, lid);

		if (!rollout->unsettled[lid] ||
		    !(tg_column_uses(fabric, rollout->held + start, channel) ||
		      tg_column_uses(fabric, steering->plan->table + start, channel) ||
		      tg_rollout_doubts(rollout, link->from, lid) ||
		      tg_rollout_doubts(rollout, link->to, lid)) ||
		    tg_rollout_is_settled(rollout, lid))
			continue;
		unsettled = true;
		tg_walk_follow(&steering->walk, fabric, rollout->held + start, lid);
		*routes += tg_walk_crossings(&steering->walk, fabric, channel);
		tg_walk_follow(&steering->walk, fabric, steering->plan->table + start, lid);
		*routes -= tg_walk_crossings(&steering->walk, fabric, channel);
	}
	return unsettled;
}

static bool is_any_silent(const struct tg_steering *steering)
{
	for (uint32_t at = 0; at < steering->fabric->switch_count; at++)
		if (steering->contacts[at].failures)
			return true;
	return false;
}

static enum tg_obstacle obstacle_at(const struct tg_steering *steering, uint32_t channel,
				    bool waiting)
{
	const struct tg_engine *engine = &steering->fabric->engine;
	const struct tg_channel *link = &steering->fabric->channels[channel];

	if (!tg_engine_takes_detours(engine) && !tg_engine_takes_marks(engine))
		return TG_OBSTACLE_ENGINE;
	if (steering->choice.obstacles[channel])
		return steering->choice.obstacles[channel];
	if (tg_engine_takes_marks(engine))
		return waiting ? TG_OBSTACLE_SWEEP : TG_OBSTACLE_MARKS;
	if (!waiting)
		return TG_OBSTACLE_CREDIT_LOOP;
	if (steering->avoid[channel] != steering->choice.avoid[channel] &&
	    (steering->contacts[link->from].changed || steering->contacts[link->to].changed))
		return TG_OBSTACLE_SWEEP;
	return is_any_silent(steering) ? TG_OBSTACLE_SILENCE : TG_OBSTACLE_UNCONFIRMED;
}

struct tg_outcome tg_outcome_of(struct tg_steering *steering, const struct tg_wish *wish,
				const struct tg_multicast_state *trees)
{
	const struct tg_engine *engine = &steering->fabric->engine;
	const uint32_t channel = wish->channel;
	struct tg_outcome outcome = { .clear = true, .settled = true };
	bool unsettled, waiting;

	if (channel == TG_NOWHERE)
		return outcome;
	unsettled = count_held(steering, channel, &outcome.routes);
	waiting = unsettled || (steering->avoid[channel] != steering->choice.avoid[channel] &&
				(tg_engine_takes_detours(engine) || tg_engine_takes_marks(engine)));
	waiting |= trees->moving && steering->avoid[channel];
	outcome.groups = steering->avoid[channel] ? trees->groups[channel] : 0;
	outcome.granted = steering->avoid[channel];
	/* Once clear, it stays so while other links' routes move: they take only planned ways. */
	steering->clear[channel] =
		!outcome.routes && !tg_plan_routes(steering->plan, channel) &&
		(!unsettled || (steering->clear[channel] && steering->avoid[channel]));
	outcome.clear = steering->clear[channel];
	outcome.settled = !waiting;
	if (!outcome.clear || outcome.groups || waiting)
		outcome.obstacle = obstacle_at(steering, channel, waiting);
	if (outcome.obstacle == TG_OBSTACLE_UNCONFIRMED && trees->failed)
		outcome.obstacle = TG_OBSTACLE_SILENCE;
	return outcome;
}
