// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/outcome.h"

#include <glib.h>

static bool has_clean_ways(const struct tg_steering *steering, const struct tg_walk *walk)
{
	for (uint32_t i = 1; i < walk->count; i++)
		if (walk->hosts[walk->order[i]] && steering->avoid[walk->exit[walk->order[i]]])
			return false;
	return true;
}

static bool concerns(const struct tg_steering *steering, uint32_t channel, uint32_t lid)
{
	const struct tg_topology *topology = steering->topology;
	const struct tg_rollout *rollout = &steering->rollout;

	for (unsigned int end = 0; end < 2; end++, channel = topology->channels[channel].back) {
		const struct tg_channel *out = &topology->channels[channel];
		const size_t entry = tg_column_at(topology, lid) + out->from;

		if ((rollout->held[entry] == out->port ||
		     steering->plan->table[entry] == out->port ||
		     tg_rollout_doubts(rollout, out->from, lid)) &&
		    !tg_steering_is_cut_off(steering, out->from))
			return true;
	}
	return false;
}

static bool is_counted(const struct tg_steering *steering, const struct tg_avoidance *avoidance,
		       bool only_clear, uint32_t lid)
{
	return avoidance->channel != TG_NOWHERE && (avoidance->clear || !only_clear) &&
	       concerns(steering, avoidance->channel, lid);
}

static void add_routes(struct tg_steering *steering, int sign)
{
	const struct tg_walk *walk = &steering->walk;

	for (uint32_t i = 1; i < walk->count; i++)
		steering->unconfirmed[walk->exit[walk->order[i]]].routes +=
			(int64_t)walk->hosts[walk->order[i]] * sign;
}

/* It errs towards true. */
static bool may_hosts_be_behind(struct tg_steering *steering, uint32_t lid)
{
	struct tg_detour_plan *plan = steering->plan;

	tg_diff_find(&plan->diff, lid, plan->table + tg_column_at(steering->topology, lid));
	for (uint32_t at = 0;
	     (at = tg_rollout_next_behind(&steering->rollout, lid, at)) != TG_NOWHERE; at++)
		if (!tg_diff_has_no_hosts(&plan->diff, at) && !tg_steering_is_cut_off(steering, at))
			return true;
	return false;
}

/* Adds the routes that the switches have beyond the plan's, and returns what is unconfirmed. */
static unsigned int count_routes(struct tg_steering *steering, uint32_t lid)
{
	const struct tg_topology *topology = steering->topology;
	const size_t start = tg_column_at(topology, lid);
	unsigned int entries;

	if (!topology->addresses[lid].host || !may_hosts_be_behind(steering, lid))
		return TG_UNCONFIRMED_SWITCH_PATHS;
	tg_walk_follow(&steering->walk, topology, steering->plan->table + start, lid);
	entries = has_clean_ways(steering, &steering->walk) ? TG_UNCONFIRMED_CLEAN_PATHS :
							      TG_UNCONFIRMED_ANY_PATHS;
	add_routes(steering, -1);
	tg_walk_follow(&steering->walk, topology, steering->rollout.held + start, lid);
	add_routes(steering, 1);
	return entries;
}

/* A dead switch confirms nothing, and no packet gets to it. */
static bool is_awaited(struct tg_steering *steering, uint32_t lid)
{
	uint32_t at = tg_rollout_next_behind(&steering->rollout, lid, 0);

	steering->rollout.unsettled[lid] = at != TG_NOWHERE;
	while (at != TG_NOWHERE && tg_steering_is_cut_off(steering, at))
		at = tg_rollout_next_behind(&steering->rollout, lid, at + 1);
	return at != TG_NOWHERE;
}

static void add_unconfirmed(struct tg_steering *steering, const struct tg_avoidances *avoidances,
			    bool only_clear, uint32_t lid)
{
	unsigned int entries = TG_ALL_CONFIRMED;

	for (const struct tg_avoidance *avoidance = avoidances->list;
	     avoidance < avoidances->list + avoidances->count; avoidance++) {
		if (!is_counted(steering, avoidance, only_clear, lid))
			continue;
		if (!entries && !is_awaited(steering, lid))
			return;
		entries = entries ?: count_routes(steering, lid);
		steering->unconfirmed[avoidance->channel].entries =
			MAX(steering->unconfirmed[avoidance->channel].entries, entries);
	}
}

void tg_outcomes_count(struct tg_steering *steering, const struct tg_avoidances *avoidances,
		       bool only_clear)
{
	struct tg_rollout *rollout = &steering->rollout;

	memset(steering->unconfirmed, 0,
	       steering->topology->channel_count * sizeof(*steering->unconfirmed));
	for (uint32_t lid = 1; rollout->unfinished && lid < steering->topology->lid_count; lid++)
		if (rollout->unsettled[lid])
			add_unconfirmed(steering, avoidances, only_clear, lid);
}

static bool is_any_silent(const struct tg_steering *steering)
{
	for (uint32_t at = 0; at < steering->topology->switch_count; at++)
		if (steering->switches[at].failures && !tg_steering_is_cut_off(steering, at))
			return true;
	return false;
}

static enum tg_obstacle obstacle_at(const struct tg_steering *steering, uint32_t channel,
				    bool waiting)
{
	const struct tg_engine *engine = &steering->topology->engine;
	const struct tg_channel *link = &steering->topology->channels[channel];

	if (!tg_engine_takes_detours(engine) && !tg_engine_takes_marks(engine))
		return TG_OBSTACLE_ENGINE;
	if (steering->choice.obstacles[channel] && !waiting)
		return steering->choice.obstacles[channel];
	if (tg_engine_takes_marks(engine))
		return waiting ? TG_OBSTACLE_SWEEP : TG_OBSTACLE_MARKS;
	if (!waiting)
		return TG_OBSTACLE_CREDIT_LOOP;
	if (steering->avoid[channel] != steering->choice.avoid[channel] &&
	    (steering->switches[link->from].changed || steering->switches[link->to].changed))
		return TG_OBSTACLE_SWEEP;
	return is_any_silent(steering) ? TG_OBSTACLE_SILENCE : TG_OBSTACLE_UNCONFIRMED;
}

/* The routes of a link that is kept may yet leave with those of others. */
static bool is_behind_choice(const struct tg_steering *steering, uint32_t channel)
{
	const struct tg_engine *engine = &steering->topology->engine;

	return (tg_engine_takes_detours(engine) || tg_engine_takes_marks(engine)) &&
	       (steering->avoid[channel] != steering->choice.avoid[channel] ||
		(steering->lagging && steering->choice.obstacles[channel]));
}

static bool keeps_uplinks(const struct tg_steering *steering, const struct tg_avoidance *avoidance)
{
	for (const uint32_t *at = avoidance->ends; at < avoidance->ends + 2; at++)
		if (*at == TG_NOWHERE || !tg_uplinks_suffice(steering->choice.uplinks[*at],
							     steering->choice.min_uplinks))
			return false;
	return true;
}

static bool is_idle(const struct tg_steering *steering, uint32_t channel)
{
	const struct tg_topology *topology = steering->topology;

	for (uint32_t lid = 1; lid < topology->lid_count; lid++)
		if (topology->addresses[lid].at != TG_NOWHERE &&
		    tg_column_uses(topology, steering->plan->table + tg_column_at(topology, lid),
				   channel))
			return false;
	return steering->avoid[channel] >= TG_AVOID_LEAVING;
}

static bool is_spare(const struct tg_steering *steering, const struct tg_avoidance *avoidance)
{
	return avoidance->as_leaving && keeps_uplinks(steering, avoidance) &&
	       is_idle(steering, avoidance->channel);
}

struct tg_outcome tg_outcome_of(const struct tg_steering *steering,
				const struct tg_avoidance *avoidance,
				const struct tg_multicast_state *trees)
{
	const uint32_t channel = avoidance->channel;
	const struct tg_unconfirmed *out, *back;
	struct tg_outcome outcome;
	unsigned int entries;

	if (channel == TG_NOWHERE)
		return (struct tg_outcome){ .clear = true, .settled = true };
	out = &steering->unconfirmed[channel];
	back = &steering->unconfirmed[steering->topology->channels[channel].back];
	entries = out->entries;
	outcome = (struct tg_outcome){
		.routes =
			tg_detour_plan_routes(steering->plan, channel) + out->routes + back->routes,
		.groups = steering->avoid[channel] ? trees->groups[channel] : 0,
		.granted = steering->avoid[channel],
		.settled = !entries && !is_behind_choice(steering, channel) &&
			   !(trees->moving && steering->avoid[channel]),
	};
	outcome.clear =
		!outcome.routes && !tg_detour_plan_routes(steering->plan, channel) &&
		(entries <= TG_UNCONFIRMED_SWITCH_PATHS ||
		 (entries == TG_UNCONFIRMED_CLEAN_PATHS && avoidance->clear && outcome.granted));
	outcome.spare = outcome.settled && !outcome.groups && is_spare(steering, avoidance);
	if (!outcome.clear || outcome.groups || !outcome.settled)
		outcome.obstacle = obstacle_at(steering, channel, !outcome.settled);
	if (outcome.obstacle == TG_OBSTACLE_UNCONFIRMED && trees->failed)
		outcome.obstacle = TG_OBSTACLE_SILENCE;
	return outcome;
}
