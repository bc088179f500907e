// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/turns.h"

bool tg_turns_init(struct tg_turns *turns, const struct tg_topology *topology,
		   struct tg_arena *arena)
{
	*turns = (struct tg_turns){ .topology = topology };
	TG_TAKE(arena, turns->first, topology->channel_count);
	TG_TAKE(arena, turns->component, topology->channel_count);
	TG_TAKE(arena, turns->level, topology->channel_count);
	TG_TAKE(arena, turns->queue, topology->channel_count);
	TG_TAKE(arena, turns->queued, topology->channel_count);
	for (uint32_t in = 0; !arena->failed && in < topology->channel_count; in++) {
		turns->first[in] = turns->count;
		if (topology->channels[in].to != TG_NOWHERE)
			turns->count += topology->switches[topology->channels[in].to].ports;
		arena->failed = turns->count > TG_MOST_TURNS;
	}
	return !arena->failed && TG_TAKE(arena, turns->uses, turns->count);
}

/* The next channel that a turn from `in` leads to, from `*port` on; or TG_NOWHERE. */
static uint32_t next_turn(const struct tg_turns *turns, uint32_t in, uint16_t *port)
{
	const uint32_t at = turns->topology->channels[in].to;
	const uint16_t *uses = &turns->uses[turns->first[in]];

	if (at == TG_NOWHERE)
		return TG_NOWHERE;
	for (; *port < turns->topology->switches[at].ports; ++*port)
		if (uses[*port] && uses[*port] != TG_TURN_REFUSED)
			return turns->topology->switches[at].first + (*port)++;
	return TG_NOWHERE;
}

/* Tarjan's search for strongly connected components, without recursion. All by channel. */
struct search {
	struct tg_turns *turns;
	uint32_t *number; /* 0 until it is visited */
	uint32_t *low;
	uint16_t *port;
	uint32_t *trail;
	uint32_t *finished; /* component by component, each after all that it leads to */
	uint32_t visited, depth, open, done;
};

static void visit(struct search *search, uint32_t channel)
{
	search->number[channel] = search->low[channel] = ++search->visited;
	search->trail[search->depth++] = search->turns->queue[search->open++] = channel;
	search->turns->queued[channel] = true;
}

static void leave(struct search *search, uint32_t channel)
{
	struct tg_turns *turns = search->turns;

	if (--search->depth && search->low[channel] < search->low[search->trail[search->depth - 1]])
		search->low[search->trail[search->depth - 1]] = search->low[channel];
	while (search->low[channel] == search->number[channel] && turns->queued[channel]) {
		const uint32_t member = turns->queue[--search->open];

		turns->queued[member] = false;
		turns->component[member] = channel;
		turns->looped |= member != channel;
		search->finished[search->done++] = member;
	}
}

static void find_components(struct search *search, uint32_t start)
{
	for (visit(search, start); search->depth;) {
		const uint32_t in = search->trail[search->depth - 1];
		const uint32_t out = next_turn(search->turns, in, &search->port[in]);

		if (out == TG_NOWHERE)
			leave(search, in);
		else if (!search->number[out])
			visit(search, out);
		else if (search->turns->queued[out] && search->number[out] < search->low[in])
			search->low[in] = search->number[out];
	}
}

/* A component's level is the longest way to it. */
static void set_levels(struct tg_turns *turns, const uint32_t *finished)
{
	for (uint32_t i = turns->topology->channel_count; i--;) {
		const uint32_t in = finished[i];
		uint16_t port = 0;

		turns->level[in] = turns->level[turns->component[in]];
		for (uint32_t out; (out = next_turn(turns, in, &port)) != TG_NOWHERE;)
			if (turns->component[out] != turns->component[in] &&
			    turns->level[turns->component[out]] <= turns->level[in])
				turns->level[turns->component[out]] = turns->level[in] + 1;
	}
}

bool tg_turns_seal(struct tg_turns *turns)
{
	const uint32_t count = turns->topology->channel_count;
	struct search search = { .turns = turns };
	TG_ARENA(arena);

	TG_TAKE(&arena, search.number, count);
	TG_TAKE(&arena, search.low, count);
	TG_TAKE(&arena, search.port, count);
	TG_TAKE(&arena, search.trail, count);
	TG_TAKE(&arena, search.finished, count);
	for (uint32_t channel = 0; !arena.failed && channel < count; channel++)
		if (!search.number[channel])
			find_components(&search, channel);
	if (!arena.failed)
		set_levels(turns, search.finished);
	return !arena.failed;
}

/* Raises `out`, and all that it leads to, above `in`. Fails if it leads to `in`. */
static bool lift(struct tg_turns *turns, uint32_t in, uint32_t out)
{
	uint32_t count = 0;
	bool circle;

	turns->queue[count++] = out;
	turns->queued[out] = true;
	for (uint32_t i = 0; i < count && !turns->queued[in]; i++) {
		uint16_t port = 0;

		for (uint32_t next;
		     (next = next_turn(turns, turns->queue[i], &port)) != TG_NOWHERE;)
			if (!turns->queued[next] && turns->level[next] <= turns->level[in]) {
				turns->queued[next] = true;
				turns->queue[count++] = next;
			}
	}
	circle = turns->queued[in];
	while (count--) {
		turns->queued[turns->queue[count]] = false;
		if (!circle)
			turns->level[turns->queue[count]] = turns->level[in] + 1;
	}
	return !circle;
}

bool tg_turns_allow(struct tg_turns *turns, uint32_t in, uint32_t out)
{
	uint16_t *uses = tg_turn(turns, in, out);

	if (*uses)
		return *uses != TG_TURN_REFUSED;
	if (turns->level[in] < turns->level[out] || turns->component[in] == turns->component[out] ||
	    lift(turns, in, out))
		return true;
	*uses = TG_TURN_REFUSED;
	turns->refusals = true;
	return false;
}

bool tg_turns_take(struct tg_turns *turns, uint32_t in, uint32_t out)
{
	uint16_t *uses = tg_turn(turns, in, out);

	if (!tg_turns_allow(turns, in, out))
		return false;
	if (*uses != TG_TURN_FIXED)
		*uses = *uses + 1 == TG_TURN_REFUSED ? TG_TURN_FIXED : *uses + 1;
	return true;
}

void tg_turns_drop(struct tg_turns *turns, uint32_t in, uint32_t out)
{
	uint16_t *uses = tg_turn(turns, in, out);

	*uses -= *uses != TG_TURN_FIXED;
}

void tg_turns_forget_refusals(struct tg_turns *turns)
{
	for (uint32_t i = 0; turns->refusals && i < turns->count; i++)
		if (turns->uses[i] == TG_TURN_REFUSED)
			turns->uses[i] = 0;
	turns->refusals = false;
}
