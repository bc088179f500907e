// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/plan.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#define MOST_TRIES 16 /* for one LID, before it keeps the engine's column */
#define MOST_ROUNDS 6

static void add_engine_column(struct tg_detour_plan *plan, uint32_t lid, uint32_t hosts)
{
	const struct tg_walk *walk = &plan->walk;

	tg_walk_follow(&plan->walk, plan->topology, plan->table + tg_column_at(plan->topology, lid),
		       lid);
	plan->incomplete |= walk->hosts[plan->topology->addresses[lid].at] < hosts;
	for (uint32_t i = 1; i < walk->count; i++) {
		const uint32_t at = walk->order[i], out = walk->exit[walk->next[at]];

		plan->routes[walk->exit[at]] += walk->hosts[at];
		if (walk->hosts[at] && out != TG_NOWHERE)
			tg_turns_fix(&plan->turns, walk->exit[at], out);
	}
}

static bool reserve(struct tg_detour_plan *plan, const struct tg_topology *topology)
{
	struct tg_obstructions *obstructions = &plan->obstructions;
	struct tg_arena *arena = &plan->arena;

	TG_TAKE(arena, plan->table, tg_column_at(topology, topology->lid_count));
	TG_TAKE(arena, plan->first_choice, tg_column_at(topology, topology->lid_count));
	TG_TAKE(arena, obstructions->avoid, topology->channel_count);
	TG_TAKE(arena, obstructions->overloaded, topology->channel_count);
	TG_TAKE(arena, obstructions->impaired, topology->switch_count);
	TG_TAKE(arena, obstructions->dead, topology->switch_count);
	TG_TAKE(arena, obstructions->switches, topology->switch_count);
	TG_TAKE(arena, plan->routes, topology->channel_count);
	TG_TAKE(arena, plan->balanced, topology->channel_count);
	TG_TAKE(arena, plan->suspects, topology->channel_count);
	TG_TAKE(arena, plan->moved, topology->lid_count);
	TG_TAKE(arena, plan->due, topology->lid_count);
	TG_TAKE(arena, plan->uneven, topology->lid_count);
	tg_walk_init(&plan->walk, topology, arena);
	tg_diff_init(&plan->diff, topology, arena);
	plan->detour = (struct tg_detour){ .ways = { topology, obstructions, plan->routes },
					   .turns = &plan->turns };
	tg_detour_init(&plan->detour, arena);
	return tg_turns_init(&plan->turns, topology, arena);
}

static bool study(struct tg_detour_plan *plan, const struct tg_topology *topology)
{
	uint32_t hosts = 0;

	for (uint32_t at = 0; at < topology->switch_count; at++)
		hosts += topology->switches[at].hosts;
	plan->topology = topology;
	plan->next = topology->lid_count;
	memcpy(plan->table, topology->table, tg_column_at(topology, topology->lid_count));
	for (uint32_t lid = 1; lid < topology->lid_count; lid++)
		if (topology->addresses[lid].host)
			add_engine_column(plan, lid, hosts);
	for (uint32_t channel = 0; channel < topology->channel_count; channel++)
		plan->detour.peak = MAX(plan->detour.peak, plan->routes[channel]);
	return tg_turns_seal(&plan->turns);
}

struct tg_detour_plan *tg_detour_plan_new(const struct tg_topology *topology)
{
	struct tg_detour_plan *plan = calloc(1, sizeof(*plan));

	if (plan && reserve(plan, topology) && study(plan, topology))
		return plan;
	tg_detour_plan_free(plan);
	return NULL;
}

void tg_detour_plan_free(struct tg_detour_plan *plan)
{
	if (plan)
		tg_arena_clear(&plan->arena);
	free(plan);
}

/* The links that have changed, and those whose last routes may have a way now. */
static uint32_t list_suspects(struct tg_detour_plan *plan, const uint8_t *avoid)
{
	const struct tg_topology *topology = plan->topology;
	bool relaxed = false;
	uint32_t count = 0;

	for (uint32_t channel = 0; channel < topology->channel_count; channel++)
		relaxed |= avoid[channel] < plan->obstructions.avoid[channel];
	for (uint32_t channel = 0; channel < topology->channel_count; channel++)
		if ((avoid[channel] != plan->obstructions.avoid[channel] ||
		     (relaxed && avoid[channel] && tg_detour_plan_routes(plan, channel))) &&
		    channel < topology->channels[channel].back)
			plan->suspects[count++] = channel;
	return count;
}

/* A dead switch forwards nothing, and has an entry for every LID. */
static bool is_used(const struct tg_detour_plan *plan, const uint8_t *column, uint32_t channel)
{
	const struct tg_channel *out = &plan->topology->channels[channel];
	const bool *dead = plan->obstructions.dead;

	return (column[out->from] == out->port && !dead[out->from]) ||
	       (column[out->to] == out->far_port && !dead[out->to]);
}

static bool is_concerned(const struct tg_detour_plan *plan, uint32_t lid, uint32_t suspects)
{
	const struct tg_topology *topology = plan->topology;
	const size_t at = tg_column_at(topology, lid);

	for (const uint32_t *channel = plan->suspects; channel < plan->suspects + suspects;
	     channel++)
		if (is_used(plan, topology->table + at, *channel) ||
		    (plan->moved[lid] && (is_used(plan, plan->table + at, *channel) ||
					  is_used(plan, plan->first_choice + at, *channel))))
			return true;
	return false;
}

static bool frees_any_link(const struct tg_detour_plan *plan, const uint8_t *avoid)
{
	for (uint32_t channel = 0; channel < plan->topology->channel_count; channel++)
		if (plan->obstructions.avoid[channel] && !avoid[channel])
			return true;
	return false;
}

/* Its own entries have not been planned while it was dead. */
static bool revives_any_switch(const struct tg_detour_plan *plan, const uint8_t *avoid)
{
	for (uint32_t channel = 0; channel < plan->topology->channel_count; channel++)
		if (plan->obstructions.avoid[channel] > avoid[channel] &&
		    plan->obstructions.dead[plan->topology->channels[channel].from])
			return true;
	return false;
}

void tg_detour_plan_avoid(struct tg_detour_plan *plan, const uint8_t *avoid, bool reconnect)
{
	const struct tg_topology *topology = plan->topology;
	const bool reconnecting = reconnect && !plan->detour.reconnect;
	const uint32_t suspects = list_suspects(plan, avoid);
	const bool freeing = frees_any_link(plan, avoid);
	const bool reviving = revives_any_switch(plan, avoid);

	if (!suspects && !reconnecting)
		return;
	memcpy(plan->obstructions.avoid, avoid, topology->channel_count);
	tg_turns_forget_refusals(&plan->turns);
	plan->detour.reconnect |= reconnect;
	if (freeing) {
		memset(plan->obstructions.overloaded, false, topology->channel_count);
		memset(plan->balanced, 0, topology->channel_count * sizeof(*plan->balanced));
	}
	tg_obstructions_update(&plan->obstructions, topology);
	for (uint32_t lid = 1; lid < topology->lid_count; lid++) {
		const struct tg_destination *address = &topology->addresses[lid];

		plan->due[lid] |= address->at != TG_NOWHERE &&
				  (reviving ||
				   (reconnecting && (lid == topology->sm_lid || !address->port)) ||
				   is_concerned(plan, lid, suspects));
		plan->due[lid] |= freeing && plan->moved[lid];
	}
	plan->round = plan->next = 0;
}

/* If a refused turn comes again, hosts that cannot move have run into a detour. */
static bool find_checked(struct tg_detour_plan *plan, uint32_t lid, uint8_t *column)
{
	const struct tg_topology *topology = plan->topology;
	uint32_t last = TG_NOWHERE;

	memset(plan->detour.pinned, false, topology->switch_count);
	for (unsigned int tries = 0; tries < MOST_TRIES; tries++) {
		uint32_t refused;

		tg_detour_find(&plan->detour, lid, column);
		tg_diff_find(&plan->diff, lid, column);
		if (!tg_diff_keeps_routes(&plan->diff))
			return false;
		refused = tg_diff_take_turns(&plan->diff, &plan->turns);
		if (refused == TG_NOWHERE)
			return true;
		plan->detour.pinned[topology->channels[refused].to] |= refused == last;
		last = refused;
	}
	return false;
}

static void withdraw(struct tg_detour_plan *plan, uint32_t lid, const uint8_t *column)
{
	tg_diff_find(&plan->diff, lid, column);
	tg_diff_shift_routes(&plan->diff, plan->routes, -1);
	tg_diff_drop_turns(&plan->diff, &plan->turns);
}

static void note_choices(struct tg_detour_plan *plan, uint32_t lid)
{
	const size_t start = tg_column_at(plan->topology, lid);
	const uint8_t *column = plan->table + start, *own = plan->topology->table + start;
	uint8_t *first = plan->first_choice + start;

	for (uint32_t at = 0, count = plan->topology->switch_count; at < count; at++)
		if (column[at] == own[at])
			first[at] = 0;
		else if (!first[at] || plan->detour.balancing)
			first[at] = column[at];
}

static void replan(struct tg_detour_plan *plan, uint32_t lid, const uint8_t *held)
{
	const struct tg_topology *topology = plan->topology;
	const size_t start = tg_column_at(topology, lid);
	const bool had_moved = plan->moved[lid];
	uint8_t *column = plan->table + start;

	if (had_moved)
		withdraw(plan, lid, column);
	plan->detour.hinted = false;
	plan->detour.hints[0] = plan->first_choice + start;
	plan->detour.hints[1] = held + start;
	if (!find_checked(plan, lid, column)) {
		memcpy(column, topology->table + start, topology->switch_count);
		tg_diff_find(&plan->diff, lid, column);
	}
	tg_diff_shift_routes(&plan->diff, plan->routes, 1);
	plan->moved[lid] = plan->diff.count;
	if (had_moved || plan->moved[lid])
		note_choices(plan, lid);
	plan->uneven[lid] = plan->detour.hinted;
}

/* Overloaded is a quarter beyond the engine's busiest channel. No round is tried twice. */
static void mark_overloaded(struct tg_detour_plan *plan, uint32_t channel)
{
	const struct tg_topology *topology = plan->topology;
	const struct tg_channel *out = &topology->channels[channel];
	const uint64_t routes = plan->routes[channel];
	const bool tried = plan->balanced[channel] == routes;

	plan->balanced[channel] = routes;
	if (routes <= plan->detour.peak + plan->detour.peak / 4 || tried)
		return;
	plan->obstructions.overloaded[channel] = true;
	for (uint32_t lid = 1; lid < topology->lid_count; lid++)
		plan->uneven[lid] |=
			topology->addresses[lid].host &&
			plan->table[tg_column_at(topology, lid) + out->from] == out->port;
}

/* Loads are compared only once every detour is in place, so that no entry moves in vain. */
static void begin_round(struct tg_detour_plan *plan)
{
	const struct tg_topology *topology = plan->topology;

	if (++plan->round == MOST_ROUNDS)
		return;
	for (uint32_t channel = 0; channel < topology->channel_count; channel++)
		mark_overloaded(plan, channel);
	if (!memchr(plan->uneven, true, topology->lid_count))
		return;
	tg_obstructions_update(&plan->obstructions, topology);
	plan->next = 0;
}

uint32_t tg_detour_plan_next(struct tg_detour_plan *plan, const uint8_t *held)
{
	while (!tg_detour_plan_is_done(plan)) {
		const uint32_t lid = plan->next++;
		const bool chosen = plan->round ? plan->uneven[lid] : plan->due[lid];

		if (chosen) {
			plan->due[lid] = false;
			plan->detour.balancing = plan->round;
			replan(plan, lid, held);
		}
		if (tg_detour_plan_is_done(plan))
			begin_round(plan);
		if (chosen)
			return lid;
	}
	return 0;
}
