// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/outlook.h"

#include <glib.h>
#include <string.h>

#include "route/forecast.h"
#include "route/ranks.h"
#include "route/walk.h"

struct trial {
	const struct tg_fabric *fabric;
	uint32_t channel;
	bool looped;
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

static void flag(const struct tg_fabric *fabric, uint8_t *flags, uint32_t channel)
{
	flags[channel] = flags[fabric->channels[channel].back] = true;
}

static void flag_others(const struct tg_question *question, uint8_t *gone)
{
	const struct tg_wishes *wishes = question->wishes;

	for (const struct tg_wish *wish = wishes->list; wish < wishes->list + wishes->count; wish++)
		if (wish->channel != TG_NOWHERE &&
		    (wish->avoid >= TG_AVOID_LEAVING || wish->wholly ||
		     (question->rehearsal && wish->rehearsed)))
			flag(question->fabric, gone, wish->channel);
}

/* Then the switches are joined as they are now, and only the share of each cable changes. */
static bool has_twin(const struct trial *trial)
{
	const struct tg_channel *link = &trial->fabric->channels[trial->channel];

	TG_EACH_LINK (trial->fabric, link->from, channel)
		if (!trial->gone[channel] && trial->fabric->channels[channel].to == link->to)
			return true;
	return false;
}

static bool forecast_with(const struct trial *trial, enum tg_method method, const uint8_t *gone,
			  const uint8_t *ranks, struct tg_forecast *forecast)
{
	tg_ranks_slope(trial->fabric, method, gone, ranks, trial->slopes);
	return tg_forecast_make(trial->fabric, trial->slopes, method == TG_METHOD_DOR,
				gone == trial->gone ? trial->losers : NULL, forecast);
}

static enum tg_outlook judge_shortest(const struct trial *trial, enum tg_method method)
{
	struct tg_forecast forecast;

	if (!forecast_with(trial, method, trial->gone, NULL, &forecast))
		return TG_OUTLOOK_UNSURE;
	if (forecast.pairs_lost)
		return TG_OUTLOOK_LOSES_ROUTES;
	if (trial->looped)
		return TG_OUTLOOK_ROUTABLE;
	if (trial->fabric->engine.tuned && !has_twin(trial))
		return TG_OUTLOOK_UNSURE;
	return forecast.may_loop ? TG_OUTLOOK_MAY_LOOP : TG_OUTLOOK_ROUTABLE;
}

/* Whether the rules account for all the routes that the engine has now. */
static bool explains_present(const struct trial *trial, enum tg_method method)
{
	struct tg_forecast forecast;

	return tg_ranks_find(trial->fabric, method, trial->none, trial->ranks_now, trial->queue) &&
	       forecast_with(trial, method, trial->none, trial->ranks_now, &forecast) &&
	       !forecast.pairs_lost;
}

static enum tg_outlook judge_ranked(const struct trial *trial, enum tg_method method)
{
	const struct tg_engine *engine = &trial->fabric->engine;
	struct tg_forecast forecast;

	if (method == engine->methods[0] && method != TG_METHOD_DNUP && has_twin(trial))
		return TG_OUTLOOK_ROUTABLE;
	if (!tg_ranks_find(trial->fabric, method, trial->gone, trial->ranks, trial->queue))
		return TG_OUTLOOK_FAILS;
	if (!forecast_with(trial, method, trial->gone, trial->ranks, &forecast) ||
	    forecast.unsure || engine->tuned)
		return TG_OUTLOOK_UNSURE;
	if (!forecast.pairs_lost)
		return forecast.may_loop && !trial->looped ? TG_OUTLOOK_MAY_LOOP :
							     TG_OUTLOOK_ROUTABLE;
	/* With connect_roots, dnup breaks its rules rather than lose a route. */
	if ((method == TG_METHOD_DNUP && engine->connect_roots) ||
	    (method == engine->methods[0] && !explains_present(trial, method)))
		return TG_OUTLOOK_UNSURE;
	return TG_OUTLOOK_LOSES_ROUTES;
}

/* Without a root file it takes only a tree in which no cable is missing. */
static enum tg_outlook judge_ftree(const struct trial *trial)
{
	const struct tg_fabric *fabric = trial->fabric;
	enum tg_outlook outlook;

	if (!tg_ranks_are_given(fabric))
		return TG_OUTLOOK_FAILS;
	outlook = judge_ranked(trial, TG_METHOD_FTREE);
	tg_ranks_find(fabric, TG_METHOD_FTREE, trial->gone, trial->ranks, trial->queue);
	tg_ranks_find(fabric, TG_METHOD_FTREE, trial->none, trial->ranks_now, trial->queue);
	if (fabric->engine.methods[0] != TG_METHOD_FTREE ||
	    memcmp(trial->ranks, trial->ranks_now, fabric->switch_count))
		return MAX(outlook, TG_OUTLOOK_UNSURE);
	return outlook;
}

/* It routes as long as no ring is in two pieces. */
static enum tg_outlook judge_torus(const struct trial *trial)
{
	const struct tg_fabric *fabric = trial->fabric;
	const struct tg_channel *link = &fabric->channels[trial->channel];

	if (fabric->engine.methods[0] != TG_METHOD_TORUS || !link->dimension)
		return TG_OUTLOOK_UNSURE;
	for (uint32_t channel = 0; channel < fabric->channel_count; channel++)
		trial->slopes[channel] = trial->gone[channel] ||
					 fabric->channels[channel].dimension != link->dimension;
	tg_fabric_measure(fabric, link->from, trial->slopes, 0, trial->ranks, trial->queue);
	return trial->ranks[link->to] == TG_FAR ? TG_OUTLOOK_FAILS : TG_OUTLOOK_ROUTABLE;
}

/* Its tables stay as they are. */
static enum tg_outlook judge_file(struct trial *trial)
{
	const struct tg_fabric *fabric = trial->fabric;

	if (fabric->engine.methods[0] != TG_METHOD_FILE)
		return TG_OUTLOOK_UNSURE;
	for (uint32_t lid = 1; lid < fabric->lid_count; lid++) {
		const uint8_t *column = fabric->table + tg_column_at(fabric, lid);

		if (!tg_column_uses(fabric, column, trial->channel))
			continue;
		tg_walk_follow(&trial->walk, fabric, column, lid);
		if (tg_walk_crossings(&trial->walk, fabric, trial->channel))
			return TG_OUTLOOK_LOSES_ROUTES;
	}
	return TG_OUTLOOK_ROUTABLE;
}

/* TG_OUTLOOK_FAILS says that this engine gives up. */
static enum tg_outlook judge(struct trial *trial, enum tg_method method)
{
	const bool in_use = method == trial->fabric->engine.methods[0];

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
		return in_use ? TG_OUTLOOK_ROUTABLE : TG_OUTLOOK_UNSURE;
	default:
		return method == TG_METHOD_LASH && in_use && has_twin(trial) ? TG_OUTLOOK_ROUTABLE :
									       TG_OUTLOOK_UNSURE;
	}
}

static enum tg_outlook judge_in_turn(struct trial *trial)
{
	const struct tg_engine *engine = &trial->fabric->engine;

	for (unsigned int i = 0; i < engine->count; i++) {
		const enum tg_outlook outlook = judge(trial, engine->methods[i]);

		if (outlook != TG_OUTLOOK_FAILS)
			return i ? MAX(outlook, TG_OUTLOOK_FALLS_BACK) : outlook;
	}
	return TG_OUTLOOK_FAILS;
}

enum tg_outlook tg_outlook_of(const struct tg_question *question)
{
	const struct tg_fabric *fabric = question->fabric;
	const struct tg_wish *asked = question->asked;
	struct trial trial = { .fabric = fabric,
			       .channel = asked->channel,
			       .looped = question->looped,
			       .losers = question->losers };
	enum tg_outlook outlook = TG_OUTLOOK_UNSURE;
	struct tg_arena arena = { 0 };

	TG_TAKE(&arena, trial.gone, fabric->channel_count);
	TG_TAKE(&arena, trial.none, fabric->channel_count);
	TG_TAKE(&arena, trial.slopes, fabric->channel_count);
	TG_TAKE(&arena, trial.ranks, fabric->switch_count);
	TG_TAKE(&arena, trial.ranks_now, fabric->switch_count);
	TG_TAKE(&arena, trial.queue, fabric->switch_count);
	tg_walk_init(&trial.walk, fabric, &arena);
	if (asked->channel == TG_NOWHERE) { /* the engine has routed without it already */
		outlook = question->incomplete ? TG_OUTLOOK_UNSURE : TG_OUTLOOK_ROUTABLE;
	} else if (!arena.failed) {
		flag_others(question, trial.gone);
		flag(fabric, trial.gone, asked->channel);
		outlook = judge_in_turn(&trial);
	}
	tg_arena_clear(&arena);
	return outlook;
}
