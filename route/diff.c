// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/diff.h"

void tg_diff_init(struct tg_diff *diff, const struct tg_topology *topology, struct tg_arena *arena)
{
	*diff = (struct tg_diff){ .topology = topology };
	TG_TAKE(arena, diff->switches, topology->switch_count);
	TG_TAKE(arena, diff->channels, topology->switch_count);
	TG_TAKE(arena, diff->seen, topology->switch_count);
}

/* TG_NOWHERE at the last switch. */
static uint32_t exit_of(const struct tg_diff *diff, const uint8_t *column, uint32_t at)
{
	return at == diff->address->at ? TG_NOWHERE :
					 tg_topology_find_link(diff->topology, at, column[at]);
}

static uint32_t exit_after(const struct tg_diff *diff, const uint8_t *column, uint32_t channel)
{
	return exit_of(diff, column, diff->topology->channels[channel].to);
}

static bool arrives(const struct tg_diff *diff, const uint8_t *column, uint32_t at)
{
	uint32_t exit;

	for (unsigned int hops = 0;
	     hops < TG_FAR - 2 && (exit = exit_of(diff, column, at)) != TG_NOWHERE; hops++)
		at = diff->topology->channels[exit].to;
	return at == diff->address->at && column[at] == diff->address->port;
}

/* Whether the switch is new to this pass. */
static bool visit(struct tg_diff *diff, uint32_t at)
{
	const bool news = diff->seen[at] != diff->pass;

	diff->seen[at] = diff->pass;
	return news;
}

static void list_changed(struct tg_diff *diff)
{
	for (uint32_t at = 0;
	     (at = tg_column_difference(diff->topology, diff->own, diff->column, at)) != TG_NOWHERE;
	     at++)
		if (visit(diff, at))
			diff->switches[diff->count++] = at;
}

static void list_senders(struct tg_diff *diff)
{
	const struct tg_channel *channels = diff->topology->channels;

	for (uint32_t i = 0; i < diff->count; i++) {
		TG_EACH_LINK (diff->topology, diff->switches[i], channel) {
			const uint32_t neighbor = channels[channel].to;

			if (diff->column[neighbor] == channels[channel].far_port &&
			    visit(diff, neighbor))
				diff->switches[diff->count++] = neighbor;
		}
	}
}

static uint8_t hosts_sending(const struct tg_diff *diff, const uint8_t *column, uint32_t at)
{
	const uint8_t hosts = diff->address->host ? diff->topology->switches[at].hosts : 0;

	return hosts && arrives(diff, column, at) ? hosts : 0;
}

static void list_channels(struct tg_diff *diff, uint32_t from)
{
	const struct tg_channel *channels = diff->topology->channels;

	for (uint32_t exit = exit_of(diff, diff->column, from);
	     exit != TG_NOWHERE && visit(diff, channels[exit].from);
	     exit = exit_after(diff, diff->column, exit))
		diff->channels[diff->channel_count++] = exit;
}

void tg_diff_find(struct tg_diff *diff, uint32_t lid, const uint8_t *column)
{
	diff->address = &diff->topology->addresses[lid];
	diff->own = diff->topology->table + tg_column_at(diff->topology, lid);
	diff->column = column;
	diff->count = diff->channel_count = 0;
	diff->pass++;
	list_changed(diff);
	list_senders(diff);
	diff->pass++;
	for (uint32_t i = 0; i < diff->count; i++)
		if (hosts_sending(diff, column, diff->switches[i]))
			list_channels(diff, diff->switches[i]);
}

bool tg_diff_has_no_hosts(const struct tg_diff *diff, uint32_t at)
{
	/* The first pass has listed it, and the second, along the hosts' routes, has not. */
	return diff->seen[at] == diff->pass - 1;
}

bool tg_diff_keeps_routes(const struct tg_diff *diff)
{
	for (uint32_t i = 0; i < diff->count; i++)
		if (!arrives(diff, diff->column, diff->switches[i]) &&
		    arrives(diff, diff->own, diff->switches[i]))
			return false;
	return true;
}

static void add_routes(const struct tg_diff *diff, const uint8_t *column, uint32_t from,
		       uint64_t *routes, int sign)
{
	const int64_t hosts = (int64_t)hosts_sending(diff, column, from) * sign;

	for (uint32_t exit = exit_of(diff, column, from); hosts && exit != TG_NOWHERE;
	     exit = exit_after(diff, column, exit))
		routes[exit] += (uint64_t)hosts;
}

void tg_diff_shift_routes(const struct tg_diff *diff, uint64_t *routes, int sign)
{
	for (uint32_t i = 0; i < diff->count; i++) {
		add_routes(diff, diff->own, diff->switches[i], routes, -sign);
		add_routes(diff, diff->column, diff->switches[i], routes, sign);
	}
}

/* Those out of the first `count` channels. */
static void drop_turns(const struct tg_diff *diff, struct tg_turns *turns, uint32_t count)
{
	for (const uint32_t *in = diff->channels; in < diff->channels + count; in++) {
		const uint32_t out = exit_after(diff, diff->column, *in);

		if (out != TG_NOWHERE)
			tg_turns_drop(turns, *in, out);
	}
}

uint32_t tg_diff_take_turns(const struct tg_diff *diff, struct tg_turns *turns)
{
	for (uint32_t i = 0; i < diff->channel_count; i++) {
		const uint32_t in = diff->channels[i], out = exit_after(diff, diff->column, in);

		if (out != TG_NOWHERE && !tg_turns_take(turns, in, out)) {
			drop_turns(diff, turns, i);
			return in;
		}
	}
	return TG_NOWHERE;
}

void tg_diff_drop_turns(const struct tg_diff *diff, struct tg_turns *turns)
{
	drop_turns(diff, turns, diff->channel_count);
}
