// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/rollout.h"

#include <string.h>

enum state {
	DONE,
	WAITING,
	URGENT,
	SENT,
};

/* Entries change in this order, so that no packet takes a worse way than it did or will. */
enum kind {
	CLEAN,
	AVOIDED,
	LOST,
};

struct way {
	enum kind kind;
	bool confirmed; /* by all but its first switch */
};

void tg_rollout_init(struct tg_rollout *rollout, const struct tg_detour_plan *plan,
		     struct tg_arena *arena)
{
	const struct tg_topology *topology = plan->topology;

	*rollout = (struct tg_rollout){
		.plan = plan, .blocks = topology->lid_count / TG_BLOCK * topology->switch_count
	};
	TG_TAKE(arena, rollout->held, tg_column_at(topology, topology->lid_count));
	TG_TAKE(arena, rollout->doubt, rollout->blocks);
	TG_TAKE(arena, rollout->urgent, rollout->blocks);
	TG_TAKE(arena, rollout->state, rollout->blocks);
	TG_TAKE(arena, rollout->unsettled, topology->lid_count);
}

static size_t index_of(const struct tg_rollout *rollout, uint32_t at, uint32_t number)
{
	return (size_t)number * rollout->plan->topology->switch_count + at;
}

/* The one place where a block's state changes. It is URGENT in place of WAITING if `urgent`. */
static void set_state(struct tg_rollout *rollout, size_t index, enum state state, uint64_t urgent)
{
	rollout->unfinished += (state != DONE) - (rollout->state[index] != DONE);
	rollout->urgent_count += !!urgent - !!rollout->urgent[index];
	rollout->urgent[index] = urgent;
	rollout->state[index] = state == WAITING && urgent ? URGENT : state;
}

static void add_waiting(struct tg_rollout *rollout, size_t index, uint64_t urgent)
{
	set_state(rollout, index, rollout->state[index] == SENT ? SENT : WAITING,
		  rollout->urgent[index] | urgent);
}

static bool is_behind(const struct tg_rollout *rollout, uint32_t at, uint32_t lid)
{
	const size_t entry = tg_column_at(rollout->plan->topology, lid) + at;

	return rollout->held[entry] != rollout->plan->table[entry] ||
	       tg_rollout_doubts(rollout, at, lid);
}

void tg_rollout_aim(struct tg_rollout *rollout, uint32_t lid, const struct tg_diff *diff)
{
	const struct tg_topology *topology = rollout->plan->topology;
	const uint8_t *held = rollout->held + tg_column_at(topology, lid);
	const uint8_t *planned = rollout->plan->table + tg_column_at(topology, lid);

	rollout->unsettled[lid] = true;
	for (uint32_t at = 0;
	     (at = tg_column_difference(topology, held, planned, at)) != TG_NOWHERE; at++)
		add_waiting(rollout, index_of(rollout, at, lid / TG_BLOCK),
			    (uint64_t)(!diff || !tg_diff_has_no_hosts(diff, at)) << lid % TG_BLOCK);
}

void tg_rollout_distrust(struct tg_rollout *rollout, uint32_t at, uint32_t number)
{
	*tg_rollout_doubt(rollout, at, number) = UINT64_MAX;
	memset(&rollout->unsettled[(size_t)number * TG_BLOCK], true, TG_BLOCK);
	add_waiting(rollout, index_of(rollout, at, number), UINT64_MAX);
}

uint32_t tg_rollout_next_behind(const struct tg_rollout *rollout, uint32_t lid, uint32_t from)
{
	const struct tg_topology *topology = rollout->plan->topology;
	const size_t start = tg_column_at(topology, lid);
	const uint32_t differing = tg_column_difference(topology, rollout->held + start,
							rollout->plan->table + start, from);

	for (uint32_t at = from; at < differing && at < topology->switch_count; at++)
		if (tg_rollout_doubts(rollout, at, lid))
			return at;
	return differing;
}

void tg_rollout_put_off(struct tg_rollout *rollout, uint32_t at)
{
	for (size_t index = at; index < rollout->blocks;
	     index += rollout->plan->topology->switch_count)
		if (rollout->urgent[index])
			set_state(rollout, index, rollout->state[index] == SENT ? SENT : WAITING,
				  0);
}

static struct way planned_way(const struct tg_rollout *rollout, uint32_t at, uint32_t lid)
{
	const struct tg_topology *topology = rollout->plan->topology;
	const uint8_t *column = rollout->plan->table + tg_column_at(topology, lid);
	struct way way = { CLEAN, true };

	for (unsigned int hops = 0; at != topology->addresses[lid].at; hops++) {
		const uint32_t exit = tg_topology_find_link(topology, at, column[at]);

		/* On a loop of the engine's, nobody can be first. */
		if (exit == TG_NOWHERE || hops == TG_FAR)
			return (struct way){ LOST, way.confirmed || hops == TG_FAR };
		at = topology->channels[exit].to;
		way.kind = rollout->plan->obstructions.avoid[exit] ? AVOIDED : way.kind;
		way.confirmed &= !is_behind(rollout, at, lid);
	}
	return way;
}

static bool is_ready(const struct tg_rollout *rollout, uint32_t at, uint32_t lid)
{
	const struct way way = planned_way(rollout, at, lid);
	const uint32_t others = way.kind == CLEAN ? 0 : rollout->plan->topology->switch_count;

	for (uint32_t other = 0; way.confirmed && other < others; other++)
		if (is_behind(rollout, other, lid) &&
		    planned_way(rollout, other, lid).kind < way.kind)
			return false;
	return way.confirmed;
}

/* Fills in the block, and returns whether that is worth sending. Closes one that is as planned. */
static bool compose(struct tg_rollout *rollout, struct tg_block *block)
{
	const struct tg_detour_plan *plan = rollout->plan;
	const size_t index = index_of(rollout, block->at, block->number);
	uint64_t behind = 0, ready = 0;

	for (unsigned int i = 0; i < TG_BLOCK; i++) {
		const uint32_t lid = block->number * TG_BLOCK + i;
		const size_t entry = tg_column_at(plan->topology, lid) + block->at;

		block->ports[i] = rollout->held[entry];
		if (!rollout->unsettled[lid] || !is_behind(rollout, block->at, lid))
			continue;
		behind |= 1ull << i;
		if (is_ready(rollout, block->at, lid)) {
			ready |= 1ull << i;
			block->ports[i] = plan->table[entry];
		}
	}
	set_state(rollout, index,
		  !behind ? DONE :
		  ready	  ? SENT :
			    WAITING,
		  rollout->urgent[index] & behind);
	*tg_rollout_doubt(rollout, block->at, block->number) |= ready;
	return ready;
}

static bool find_in(struct tg_rollout *rollout, enum state wanted, uint32_t end, const bool *busy,
		    struct tg_block *block)
{
	const uint32_t switches = rollout->plan->topology->switch_count;

	while (rollout->cursor < end) {
		const uint8_t *state =
			memchr(rollout->state + rollout->cursor, wanted, end - rollout->cursor);

		if (!state)
			break;
		rollout->cursor = state - rollout->state;
		block->at = rollout->cursor % switches;
		block->number = rollout->cursor++ / switches;
		if (!busy[block->at] && compose(rollout, block))
			return true;
	}
	return false;
}

/* From the cursor on, and round again. */
static bool find(struct tg_rollout *rollout, enum state wanted, const bool *busy,
		 struct tg_block *block)
{
	const uint32_t start = rollout->cursor;

	if (find_in(rollout, wanted, rollout->blocks, busy, block))
		return true;
	rollout->cursor = 0;
	return find_in(rollout, wanted, start, busy, block);
}

bool tg_rollout_next(struct tg_rollout *rollout, const bool *busy, struct tg_block *block)
{
	return (rollout->urgent_count && find(rollout, URGENT, busy, block)) ||
	       (rollout->unfinished && find(rollout, WAITING, busy, block));
}

void tg_rollout_finish(struct tg_rollout *rollout, const struct tg_block *block, bool confirmed)
{
	const struct tg_detour_plan *plan = rollout->plan;
	const size_t index = index_of(rollout, block->at, block->number);
	uint64_t behind = confirmed ? 0 : UINT64_MAX;

	for (unsigned int i = 0; confirmed && i < TG_BLOCK; i++) {
		const uint32_t lid = block->number * TG_BLOCK + i;
		const size_t entry = tg_column_at(plan->topology, lid) + block->at;

		if (rollout->unsettled[lid]) {
			rollout->held[entry] = block->ports[i];
			behind |= (uint64_t)(plan->table[entry] != block->ports[i]) << i;
		}
	}
	if (confirmed)
		*tg_rollout_doubt(rollout, block->at, block->number) = 0;
	set_state(rollout, index, behind ? WAITING : DONE, rollout->urgent[index] & behind);
}
