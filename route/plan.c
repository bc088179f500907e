// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/plan.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#define MOST_TRIES 16 /* for one LID, before it keeps the engine's column */
#define MOST_ROUNDS 6

static void add_engine_column(struct tg_plan *plan, uint32_t lid, uint32_t hosts)
{
	const struct tg_walk *walk = &plan->walk;

	tg_walk_follow(&plan->walk, plan->fabric, plan->table + tg_column_at(plan->fabric, lid),
		       lid);
	plan->incomplete |= walk->hosts[plan->fabric->addresses[lid].at] < hosts;
	for (uint32_t i = 1; i < walk->count; i++) {
		const uint32_t at = walk->order[i], out = walk->exit[walk->next[at]];

		plan->routes[walk->exit[at]] += walk->hosts[at];
		if (walk->hosts[at] && out != TG_NOWHERE)
			tg_turns_fix(&plan->turns, walk->exit[at], out);
	}
}

static bool reserve(struct tg_plan *plan, const struct tg_fabric *fabric)
{
	struct tg_obstructions *obstructions = &plan->obstructions;
	struct tg_arena *arena = &plan->arena;

	TG_TAKE(arena, plan->table, tg_column_at(fabric, fabric->lid_count));
	TG_TAKE(arena, plan->first_choice, tg_column_at(fabric, fabric->lid_count));
	TG_TAKE(arena, obstructions->avoid, fabric->channel_count);
	TG_TAKE(arena, obstructions->overloaded, fabric->channel_count);
	TG_TAKE(arena, obstructions->impaired, fabric->switch_count);
	TG_TAKE(arena, obstructions->dead, fabric->switch_count);
	TG_TAKE(arena, obstructions->switches, fabric->switch_count);
	TG_TAKE(arena, plan->routes, fabric->channel_count);
	TG_TAKE(arena, plan->balanced, fabric->channel_count);
	TG_TAKE(arena, plan->suspects, fabric->channel_count);
	TG_TAKE(arena, plan->moved, fabric->lid_count);
	TG_TAKE(arena, plan->due, fabric->lid_count);
	TG_TAKE(arena, plan->uneven, fabric->lid_count);
	tg_walk_init(&plan->walk, fabric, arena);
	tg_diff_init(&plan->diff, fabric, arena);
	plan->detour = (struct tg_detour){ .ways = { fabric, obstructions, plan->routes },
					   .turns = &plan->turns };
	tg_detour_init(&plan->detour, arena);
	return !arena->failed && tg_turns_init(&plan->turns, fabric);
}

static bool study(struct tg_plan *plan, const struct tg_fabric *fabric)
{
	uint32_t hosts = 0;

	for (uint32_t at = 0; at < fabric->switch_count; at++)
		hosts += fabric->switches[at].hosts;
	plan->fabric = fabric;
	plan->next = fabric->lid_count;
	memcpy(plan->table, fabric->table, tg_column_at(fabric, fabric->lid_count));
	for (uint32_t lid = 1; lid < fabric->lid_count; lid++)
		if (fabric->addresses[lid].host)
			add_engine_column(plan, lid, hosts);
	for (uint32_t channel = 0; channel < fabric->channel_count; channel++)
		plan->detour.peak = MAX(plan->detour.peak, plan->routes[channel]);
	return tg_turns_seal(&plan->turns);
}

struct tg_plan *tg_plan_new(const struct tg_fabric *fabric)
{
	struct tg_plan *plan = calloc(1, sizeof(*plan));

	if (plan && reserve(plan, fabric) && study(plan, fabric))
		return plan;
	tg_plan_free(plan);
	return NULL;
}

void tg_plan_free(struct tg_plan *plan)
{
	if (!plan)
		return;
	tg_turns_clear(&plan->turns);
	tg_arena_clear(&plan->arena);
	free(plan);
}

/* The links that have changed, and those whose last routes may have a way now. */
static uint32_t list_suspects(struct tg_plan *plan, const uint8_t *avoid)
{
	const struct tg_fabric *fabric = plan->fabric;
	bool relaxed = false;
	uint32_t count = 0;

	for (uint32_t channel = 0; channel < fabric->channel_count; channel++)
		relaxed |= avoid[channel] < plan->obstructions.avoid[channel];
	for (uint32_t channel = 0; channel < fabric->channel_count; channel++)
		if ((avoid[channel] != plan->obstructions.avoid[channel] ||
		     (relaxed && avoid[channel] && tg_plan_routes(plan, channel))) &&
		    channel < fabric->channels[channel].back)
			plan->suspects[count++] = channel;
	return count;
}

/* A dead switch forwards nothing, and has an entry for every LID. */
static bool is_used(const struct tg_plan *plan, const uint8_t *column, uint32_t channel)
{
	const struct tg_channel *out = &plan->fabric->channels[channel];
	const bool *dead = plan->obstructions.dead;

	return (column[out->from] == out->port && !dead[out->from]) ||
	       (column[out->to] == out->far_port && !dead[out->to]);
}

static bool is_concerned(const struct tg_plan *plan, uint32_t lid, uint32_t suspects)
{
	const struct tg_fabric *fabric = plan->fabric;
	const size_t at = tg_column_at(fabric, lid);

	for (const uint32_t *channel = plan->suspects; channel < plan->suspects + suspects;
	     channel++)
		if (is_used(plan, fabric->table + at, *channel) ||
		    (plan->moved[lid] && (is_used(plan, plan->table + at, *channel) ||
					  is_used(plan, plan->first_choice + at, *channel))))
			return true;
	return false;
}

static bool frees_any_link(const struct tg_plan *plan, const uint8_t *avoid)
{
	for (uint32_t channel = 0; channel < plan->fabric->channel_count; channel++)
		if (plan->obstructions.avoid[channel] && !avoid[channel])
			return true;
	return false;
}

/* Its own entries have not been planned while it was dead. */
static bool revives_any_switch(const struct tg_plan *plan, const uint8_t *avoid)
{
	for (uint32_t channel = 0; channel < plan->fabric->channel_count; channel++)
		if (plan->obstructions.avoid[channel] > avoid[channel] &&
		    plan->obstructions.dead[plan->fabric->channels[channel].from])
			return true;
	return false;
}

void tg_plan_avoid(struct tg_plan *plan, const uint8_t *avoid, bool reconnect)
{
	const struct tg_fabric *fabric = plan->fabric;
	const bool reconnecting = reconnect && !plan->detour.reconnect;
	const uint32_t suspects = list_suspects(plan, avoid);
	const bool freeing = frees_any_link(plan, avoid);
	const bool reviving = revives_any_switch(plan, avoid);

	if (!suspects && !reconnecting)
		return;
	memcpy(plan->obstructions.avoid, avoid, fabric->channel_count);
	tg_turns_forget_refusals(&plan->turns);
	plan->detour.reconnect |= reconnect;
	if (freeing) {
		memset(plan->obstructions.overloaded, false, fabric->channel_count);
		memset(plan->balanced, 0, fabric->channel_count * sizeof(*plan->balanced));
	}
	tg_obstructions_update(&plan->obstructions, fabric);
	for (uint32_t lid = 1; lid < fabric->lid_count; lid++) {
		const struct tg_destination *address = &fabric->addresses[lid];

		plan->due[lid] |=
			address->at != TG_NOWHERE &&
			(reviving || (reconnecting && (lid == fabric->sm_lid || !address->port)) ||
			 is_concerned(plan, lid, suspects));
		plan->due[lid] |= freeing && plan->moved[lid];
	}
	plan->round = plan->next = 0;
}

/* If a refused turn comes again, hosts that cannot move have run into a detour. */
static bool find_checked(struct tg_plan *plan, uint32_t lid, uint8_t *column)
{
	const struct tg_fabric *fabric = plan->fabric;
	uint32_t last = TG_NOWHERE;

	memset(plan->detour.pinned, false, fabric->switch_count);
	for (unsigned int tries = 0; tries < MOST_TRIES; tries++) {
		uint32_t refused;

		tg_detour_find(&plan->detour, lid, column);
		tg_diff_find(&plan->diff, lid, column);
		if (!tg_diff_keeps_routes(&plan->diff))
			return false;
		refused = tg_diff_take_turns(&plan->diff, &plan->turns);
		if (refused == TG_NOWHERE)
			return true;
		plan->detour.pinned[fabric->channels[refused].to] |= refused == last;
		last = refused;
	}
	return false;
}

static void withdraw(struct tg_plan *plan, uint32_t lid, const uint8_t *column)
{
	tg_diff_find(&plan->diff, lid, column);
	tg_diff_shift_routes(&plan->diff, plan->routes, -1);
	tg_diff_drop_turns(&plan->diff, &plan->turns);
}

static void note_choices(struct tg_plan *plan, uint32_t lid)
{
	const size_t start = tg_column_at(plan->fabric, lid);
	const uint8_t *column = plan->table + start, *own = plan->fabric->table + start;
	uint8_t *first = plan->first_choice + start;

	for (uint32_t at = 0, count = plan->fabric->switch_count; at < count; at++)
		if (column[at] == own[at])
			first[at] = 0;
		else if (!first[at] || plan->detour.balancing)
			first[at] = column[at];
}

static void replan(struct tg_plan *plan, uint32_t lid, const uint8_t *held)
{
	const struct tg_fabric *fabric = plan->fabric;
	const size_t start = tg_column_at(fabric, lid);
	const bool had_moved = plan->moved[lid];
	uint8_t *column = plan->table + start;

	if (had_moved)
		withdraw(plan, lid, column);
	plan->detour.hinted = false;
	plan->detour.hints[0] = plan->first_choice + start;
	plan->detour.hints[1] = held + start;
	if (!find_checked(plan, lid, column)) {
		memcpy(column, fabric->table + start, fabric->switch_count);
		tg_diff_find(&plan->diff, lid, column);
	}
	tg_diff_shift_routes(&plan->diff, plan->routes, 1);
	plan->moved[lid] = plan->diff.count;
	if (had_moved || plan->moved[lid])
		note_choices(plan, lid);
	plan->uneven[lid] = plan->detour.hinted;
}

/* That is a quarter beyond the engine's busiest channel. A round that was in vain is not repeated.
 */
static void mark_overloaded(struct tg_plan *plan, uint32_t channel)
{
	const struct tg_fabric *fabric = plan->fabric;
	const struct tg_channel *out = &fabric->channels[channel];
	const uint64_t routes = plan->routes[channel];
	const bool tried = plan->balanced[channel] == routes;

	plan->balanced[channel] = routes;
	if (routes <= plan->detour.peak + plan->detour.peak / 4 || tried)
		return;
	plan->obstructions.overloaded[channel] = true;
	for (uint32_t lid = 1; lid < fabric->lid_count; lid++)
		plan->uneven[lid] |=
			fabric->addresses[lid].host &&
			plan->table[tg_column_at(fabric, lid) + out->from] == out->port;
}

/* Loads are compared only once every detour is in place, so that no entry moves in vain. */
static void begin_round(struct tg_plan *plan)
{
	const struct tg_fabric *fabric = plan->fabric;

	if (++plan->round == MOST_ROUNDS)
		return;
	for (uint32_t channel = 0; channel < fabric->channel_count; channel++)
		mark_overloaded(plan, channel);
	if (!memchr(plan->uneven, true, fabric->lid_count))
		return;
	tg_obstructions_update(&plan->obstructions, fabric);
	plan->next = 0;
}

uint32_t tg_plan_next(struct tg_plan *plan, const uint8_t *held)
{
	while (!tg_plan_is_done(plan)) {
		const uint32_t lid = plan->next++;
		const bool chosen = plan->round ? plan->uneven[lid] : plan->due[lid];

		if (chosen) {
			plan->due[lid] = false;
			plan->detour.balancing = plan->round;
			replan(plan, lid, held);
		}
		if (tg_plan_is_done(plan))
			begin_round(plan);
		if (chosen)
			return lid;
	}
	return 0;
}
