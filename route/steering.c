// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/steering.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#define QUERY_LASTS (250 * TG_MSEC)
#define FIRST_RETRY (100 * TG_MSEC)
#define RETRY_DOUBLINGS 8
#define SENT_TO_ONE 2 /* so that a silent switch cannot take the whole window */

struct tg_steering *tg_steering_new(const struct tg_topology *topology)
{
	struct tg_steering *steering = calloc(1, sizeof(*steering));

	if (!steering || !(steering->plan = tg_detour_plan_new(topology))) {
		free(steering);
		return NULL;
	}
	steering->topology = topology;
	TG_TAKE(&steering->arena, steering->avoid, topology->channel_count);
	TG_TAKE(&steering->arena, steering->unconfirmed, topology->channel_count);
	TG_TAKE(&steering->arena, steering->switches, topology->switch_count);
	TG_TAKE(&steering->arena, steering->busy, topology->switch_count);
	TG_TAKE(&steering->arena, steering->queue, topology->switch_count);
	tg_walk_init(&steering->walk, topology, &steering->arena);
	tg_choice_init(&steering->choice, topology, &steering->arena);
	steering->paths = (struct tg_paths){ topology, .costs = steering->choice.avoid };
	tg_paths_init(&steering->paths, &steering->arena);
	tg_rollout_init(&steering->rollout, steering->plan, &steering->arena);
	if (!steering->arena.failed)
		return steering;
	tg_steering_free(steering);
	return NULL;
}

void tg_steering_free(struct tg_steering *steering)
{
	if (!steering)
		return;
	tg_detour_plan_free(steering->plan);
	tg_arena_clear(&steering->arena);
	free(steering);
}

static void choose(struct tg_steering *steering, const struct tg_avoidances *avoidances)
{
	tg_choice_make(&steering->choice, avoidances, steering->avoid);
	for (uint32_t i = 0; i < avoidances->count; i++)
		steering->reconnect |=
			avoidances->list[i].avoid && avoidances->list[i].channel == TG_NOWHERE;
	tg_paths_find(&steering->paths, TG_AVOID_DOWN);
	for (uint32_t at = 0; at < steering->topology->switch_count; at++)
		if (tg_steering_is_cut_off(steering, at))
			tg_rollout_put_off(&steering->rollout, at);
}

static void apply(struct tg_steering *steering)
{
	if (!tg_engine_takes_detours(&steering->topology->engine))
		return;
	tg_detour_plan_avoid(steering->plan, steering->avoid, steering->reconnect);
	steering->has_detours |= !tg_detour_plan_is_done(steering->plan);
}

bool tg_steering_plan(struct tg_steering *steering, unsigned int lids)
{
	for (uint32_t lid;
	     lids-- && (lid = tg_detour_plan_next(steering->plan, steering->rollout.held));)
		tg_rollout_aim(&steering->rollout, lid, &steering->plan->diff);
	return tg_detour_plan_is_done(steering->plan);
}

void tg_steering_start(struct tg_steering *steering, const struct tg_avoidances *avoidances)
{
	choose(steering, avoidances);
	memcpy(steering->avoid, steering->choice.avoid, steering->topology->channel_count);
	apply(steering);
	for (uint32_t channel = 0; channel < steering->topology->channel_count; channel++)
		steering->marked |= steering->avoid[channel] &&
				    tg_engine_takes_marks(&steering->topology->engine);
	steering->changes++;
}

/* Has the switch queried if its last answer is too old. */
static bool is_as_sm_has_it(struct tg_steering *steering, uint32_t at, tg_time now)
{
	struct tg_switch_state *state = &steering->switches[at];

	if (!state->changed && !state->querying && state->queried_until <= now)
		state->to_query = true;
	return !state->changed && now < state->queried_until;
}

static bool is_stale(const struct tg_steering *steering, uint32_t at)
{
	return steering->switches[at].changed || steering->switches[at].failures;
}

static void ask_for_sweep(struct tg_steering *steering, enum tg_avoid had, enum tg_avoid chosen)
{
	const bool ordered = chosen >= TG_AVOID_DRAINED || had == TG_AVOID_DRAINED;

	steering->need = MAX(steering->need, ordered ? TG_NEEDS_SWEEP_ORDERED : TG_NEEDS_SWEEP);
}

static void follow_choice(struct tg_steering *steering, uint32_t channel, tg_time now)
{
	const struct tg_channel *link = &steering->topology->channels[channel];
	const enum tg_avoid had = steering->avoid[channel],
			    chosen = steering->choice.avoid[channel];
	const bool detours = tg_engine_takes_detours(&steering->topology->engine);
	bool agreed = detours ? chosen == TG_AVOID_DOWN : had && chosen;

	if (!agreed && detours) {
		agreed = is_as_sm_has_it(steering, link->from, now);
		agreed &= is_as_sm_has_it(steering, link->to, now);
	}
	if (agreed) {
		steering->avoid[channel] = steering->avoid[link->back] = chosen;
		steering->changes++;
	} else if (detours ? is_stale(steering, link->from) || is_stale(steering, link->to) :
			     tg_engine_takes_marks(&steering->topology->engine) &&
				     chosen != TG_AVOID_DOWN) {
		ask_for_sweep(steering, had, chosen);
	}
}

void tg_steering_request(struct tg_steering *steering, const struct tg_avoidances *avoidances,
			 tg_time now)
{
	const struct tg_topology *topology = steering->topology;

	choose(steering, avoidances);
	for (uint32_t at = 0; at < topology->switch_count; at++)
		steering->switches[at].to_query = false;
	for (uint32_t channel = 0; channel < topology->channel_count; channel++)
		if (steering->avoid[channel] != steering->choice.avoid[channel] &&
		    channel < topology->channels[channel].back)
			follow_choice(steering, channel, now);
	steering->lagging =
		memcmp(steering->avoid, steering->choice.avoid, topology->channel_count);
	apply(steering);
}

static bool next_query(struct tg_steering *steering, tg_time now, struct tg_table_request *request)
{
	for (uint32_t at = 0; at < steering->topology->switch_count; at++) {
		struct tg_switch_state *state = &steering->switches[at];

		steering->busy[at] = state->sent >= SENT_TO_ONE || now < state->retry_at;
		if (state->to_query && !steering->busy[at]) {
			state->to_query = false;
			state->querying = true;
			*request = (struct tg_table_request){ TG_QUERY_SWITCH, { .at = at } };
			return true;
		}
	}
	return false;
}

bool tg_steering_next(struct tg_steering *steering, tg_time now, struct tg_table_request *request)
{
	if (!next_query(steering, now, request)) {
		request->kind = TG_SET_BLOCK;
		if (!steering->has_detours || !tg_detour_plan_is_done(steering->plan) ||
		    !tg_rollout_next(&steering->rollout, steering->busy, &request->block))
			return false;
	}
	steering->switches[request->block.at].sent++;
	return true;
}

void tg_steering_answer(struct tg_steering *steering, const struct tg_table_request *request,
			enum tg_table_result result, tg_time now)
{
	struct tg_switch_state *state = &steering->switches[request->block.at];

	state->sent--;
	if (result == TG_RESULT_FAILED && state->retry_at <= now) {
		state->retry_at = tg_after(now, FIRST_RETRY << state->failures);
		state->failures += state->failures < RETRY_DOUBLINGS;
	} else if (result != TG_RESULT_FAILED) {
		state->failures = 0;
	}
	if (request->kind == TG_SET_BLOCK) {
		tg_rollout_finish(&steering->rollout, &request->block, result == TG_RESULT_DONE);
		return;
	}
	state->querying = false;
	state->changed = result == TG_RESULT_CHANGED;
	state->queried_until = result == TG_RESULT_DONE ? tg_after(now, QUERY_LASTS) : 0;
}

tg_time tg_steering_deadline(const struct tg_steering *steering, tg_time now)
{
	tg_time deadline = TG_NEVER;

	for (uint32_t at = 0; at < steering->topology->switch_count; at++)
		if (now < steering->switches[at].retry_at)
			deadline = tg_earlier(deadline, steering->switches[at].retry_at);
	return deadline;
}
