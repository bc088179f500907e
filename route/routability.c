// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/routability.h"

#include <glib.h>
#include <string.h>

#include "route/forecast.h"
#include "route/ranks.h"
#include "route/walk.h"

struct trial {
	const struct tg_topology *topology;
	uint32_t channel;
	bool *losers;

	/* By channel. */
	uint8_t *gone; /* the link in question too */
	uint8_t *none;
	uint8_t *slopes;
	/* By switch. */
	uint8_t *ranks;
	uint8_t *ranks_now;
	uint32_t *queue;
	struct tg_walk walk;
};

static void flag(const struct tg_topology *topology, uint8_t *flags, uint32_t channel)
{
	flags[channel] = flags[topology->channels[channel].back] = true;
}

static void flag_others(const struct tg_question *question, uint8_t *gone)
{
	const struct tg_avoidances *avoidances = question->avoidances;

	for (const struct tg_avoidance *avoidance = avoidances->list;
	     avoidance < avoidances->list + avoidances->count; avoidance++)
		if (avoidance->channel != TG_NOWHERE &&
		    (avoidance->avoid >= TG_AVOID_LEAVING || avoidance->as_leaving ||
		     (question->dry_run && avoidance->dry_run_disabled)))
			flag(question->topology, gone, avoidance->channel);
}

/* Then the switches are joined as they are now, and only the share of each cable changes. */
static bool has_twin(const struct trial *trial)
{
	const struct tg_channel *link = &trial->topology->channels[trial->channel];

	TG_EACH_LINK (trial->topology, link->from, channel)
		if (!trial->gone[channel] && trial->topology->channels[channel].to == link->to)
			return true;
	return false;
}

static bool forecast_with(const struct trial *trial, enum tg_method method, const uint8_t *gone,
			  const uint8_t *ranks, struct tg_forecast *forecast)
{
	tg_ranks_slope(trial->topology, method, gone, ranks, trial->slopes);
	return tg_forecast_make(trial->topology, trial->slopes, method == TG_METHOD_DOR,
				gone == trial->gone ? trial->losers : NULL, forecast);
}

static enum tg_routability judge_shortest(const struct trial *trial, enum tg_method method)
{
	struct tg_forecast forecast;

	if (!forecast_with(trial, method, trial->gone, NULL, &forecast))
		return TG_ROUTABILITY_UNSURE;
	if (forecast.pairs_lost)
		return TG_ROUTABILITY_LOSES_ROUTES;
	if (trial->topology->looped)
		return TG_ROUTABILITY_ROUTABLE;
	if (trial->topology->engine.tuned && !has_twin(trial))
		return TG_ROUTABILITY_UNSURE;
	return forecast.may_loop ? TG_ROUTABILITY_MAY_LOOP : TG_ROUTABILITY_ROUTABLE;
}

/* Whether the rules account for all the routes that the engine has now. */
static bool explains_present(const struct trial *trial, enum tg_method method)
{
	struct tg_forecast forecast;

	return tg_ranks_find(trial->topology, method, trial->none, trial->ranks_now,
			     trial->queue) &&
	       forecast_with(trial, method, trial->none, trial->ranks_now, &forecast) &&
	       !forecast.pairs_lost;
}

static enum tg_routability judge_ranked(const struct trial *trial, enum tg_method method)
{
	const struct tg_engine *engine = &trial->topology->engine;
	struct tg_forecast forecast;

	if (method == engine->methods[0] && method != TG_METHOD_DNUP && has_twin(trial))
		return TG_ROUTABILITY_ROUTABLE;
	if (!tg_ranks_find(trial->topology, method, trial->gone, trial->ranks, trial->queue))
		return TG_ROUTABILITY_FAILS;
	if (!forecast_with(trial, method, trial->gone, trial->ranks, &forecast) ||
	    forecast.unsure || engine->tuned)
		return TG_ROUTABILITY_UNSURE;
	if (!forecast.pairs_lost)
		return forecast.may_loop && !trial->topology->looped ? TG_ROUTABILITY_MAY_LOOP :
								       TG_ROUTABILITY_ROUTABLE;
	/* With connect_roots, dnup breaks its rules rather than lose a route. */
	if ((method == TG_METHOD_DNUP && engine->connect_roots) ||
	    (method == engine->methods[0] && !explains_present(trial, method)))
		return TG_ROUTABILITY_UNSURE;
	return TG_ROUTABILITY_LOSES_ROUTES;
}

/* Without a root file it takes only a tree in which no cable is missing. */
static enum tg_routability judge_ftree(const struct trial *trial)
{
	const struct tg_topology *topology = trial->topology;
	enum tg_routability routability;

	if (!tg_ranks_are_given(topology))
		return TG_ROUTABILITY_FAILS;
	routability = judge_ranked(trial, TG_METHOD_FTREE);
	tg_ranks_find(topology, TG_METHOD_FTREE, trial->gone, trial->ranks, trial->queue);
	tg_ranks_find(topology, TG_METHOD_FTREE, trial->none, trial->ranks_now, trial->queue);
	if (topology->engine.methods[0] != TG_METHOD_FTREE ||
	    memcmp(trial->ranks, trial->ranks_now, topology->switch_count))
		return MAX(routability, TG_ROUTABILITY_UNSURE);
	return routability;
}

/* It routes as long as no ring is in two pieces. */
static enum tg_routability judge_torus(const struct trial *trial)
{
	const struct tg_topology *topology = trial->topology;
	const struct tg_channel *link = &topology->channels[trial->channel];

	if (topology->engine.methods[0] != TG_METHOD_TORUS || !link->dimension)
		return TG_ROUTABILITY_UNSURE;
	for (uint32_t channel = 0; channel < topology->channel_count; channel++)
		trial->slopes[channel] = trial->gone[channel] ||
					 topology->channels[channel].dimension != link->dimension;
	tg_topology_measure(topology, link->from, trial->slopes, 0, trial->ranks, trial->queue);
	return trial->ranks[link->to] == TG_FAR ? TG_ROUTABILITY_FAILS : TG_ROUTABILITY_ROUTABLE;
}

/* Its tables stay as they are. */
static enum tg_routability judge_file(struct trial *trial)
{
	const struct tg_topology *topology = trial->topology;

	if (topology->engine.methods[0] != TG_METHOD_FILE)
		return TG_ROUTABILITY_UNSURE;
	for (uint32_t lid = 1; lid < topology->lid_count; lid++) {
		const uint8_t *column = topology->table + tg_column_at(topology, lid);

		if (!tg_column_uses(topology, column, trial->channel))
			continue;
		tg_walk_follow(&trial->walk, topology, column, lid);
		if (tg_walk_crossings(&trial->walk, topology, trial->channel))
			return TG_ROUTABILITY_LOSES_ROUTES;
	}
	return TG_ROUTABILITY_ROUTABLE;
}

/* TG_ROUTABILITY_FAILS says that this engine gives up. */
static enum tg_routability judge(struct trial *trial, enum tg_method method)
{
	const bool in_use = method == trial->topology->engine.methods[0];

	switch (method) {
	case TG_METHOD_SHORTEST:
	case TG_METHOD_DOR:
		return judge_shortest(trial, method);
	case TG_METHOD_UPDN:
	case TG_METHOD_DNUP:
		return judge_ranked(trial, method);
	case TG_METHOD_FTREE:
		return judge_ftree(trial);
	case TG_METHOD_TORUS:
		return judge_torus(trial);
	case TG_METHOD_FILE:
		return judge_file(trial);
	case TG_METHOD_LAYERED: /* the drain shows whether it has enough lanes */
		return in_use ? TG_ROUTABILITY_ROUTABLE : TG_ROUTABILITY_UNSURE;
	default:
		return method == TG_METHOD_LASH && in_use && has_twin(trial) ?
			       TG_ROUTABILITY_ROUTABLE :
			       TG_ROUTABILITY_UNSURE;
	}
}

static enum tg_routability judge_in_turn(struct trial *trial)
{
	const struct tg_engine *engine = &trial->topology->engine;

	for (unsigned int i = 0; i < engine->count; i++) {
		const enum tg_routability routability = judge(trial, engine->methods[i]);

		if (routability != TG_ROUTABILITY_FAILS)
			return i ? MAX(routability, TG_ROUTABILITY_FALLS_BACK) : routability;
	}
	return TG_ROUTABILITY_FAILS;
}

enum tg_routability tg_routability_of(const struct tg_question *question)
{
	const struct tg_topology *topology = question->topology;
	const struct tg_avoidance *asked = question->asked;
	struct trial trial = { .topology = topology,
			       .channel = asked->channel,
			       .losers = question->losers };
	TG_ARENA(arena);

	TG_TAKE(&arena, trial.gone, topology->channel_count);
	TG_TAKE(&arena, trial.none, topology->channel_count);
	TG_TAKE(&arena, trial.slopes, topology->channel_count);
	TG_TAKE(&arena, trial.ranks, topology->switch_count);
	TG_TAKE(&arena, trial.ranks_now, topology->switch_count);
	TG_TAKE(&arena, trial.queue, topology->switch_count);
	tg_walk_init(&trial.walk, topology, &arena);
	if (asked->channel == TG_NOWHERE) /* the engine has routed without it already */
		return topology->incomplete ? TG_ROUTABILITY_UNSURE : TG_ROUTABILITY_ROUTABLE;
	if (arena.failed)
		return TG_ROUTABILITY_UNSURE;
	flag_others(question, trial.gone);
	flag(topology, trial.gone, asked->channel);
	return judge_in_turn(&trial);
}
