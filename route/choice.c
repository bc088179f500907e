// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/choice.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

/* An avoided link gives way to one that has 1/32 more traps, so that equals do not take turns. */
#define HANDICAP 32

struct tg_candidate {
	uint64_t rank;
	uint32_t channel;
	enum tg_avoid avoid;
	bool as_leaving;
};

void tg_choice_init(struct tg_choice *choice, const struct tg_topology *topology,
		    struct tg_arena *arena)
{
	choice->topology = topology;
	choice->every_switch = tg_engine_takes_marks(&topology->engine);
	TG_TAKE(arena, choice->avoid, topology->channel_count);
	TG_TAKE(arena, choice->obstacles, topology->channel_count);
	TG_TAKE(arena, choice->uplinks, topology->switch_count);
	TG_TAKE(arena, choice->group, topology->switch_count);
	TG_TAKE(arena, choice->bridges, topology->switch_count);
	TG_TAKE(arena, choice->wanted, topology->switch_count);
	TG_TAKE(arena, choice->candidates, topology->channel_count);
}

void tg_uplinks_count(const struct tg_topology *topology, const struct tg_avoidances *avoidances,
		      bool dry_run_disabled, struct tg_uplinks *uplinks)
{
	for (uint32_t at = 0; at < topology->switch_count; at++) {
		uplinks[at].total = 0;
		TG_EACH_LINK (topology, at, channel)
			uplinks[at].total += !!topology->switches[at].hosts;
		uplinks[at].kept = uplinks[at].total;
	}
	for (const struct tg_avoidance *avoidance = avoidances->list;
	     avoidance < avoidances->list + avoidances->count; avoidance++) {
		if (avoidance->channel == TG_NOWHERE ?
			    !avoidance->avoid && !avoidance->dry_run_disabled :
			    avoidance->avoid < TG_AVOID_DRAINED &&
				    !(dry_run_disabled && avoidance->dry_run_disabled))
			continue;
		for (const uint32_t *at = avoidance->ends; at < avoidance->ends + 2; at++) {
			if (*at == TG_NOWHERE || !topology->switches[*at].hosts)
				continue;
			/* Or each link that goes would lower the floor for the next. */
			if (avoidance->channel == TG_NOWHERE)
				uplinks[*at].total++;
			else
				uplinks[*at].kept -= !!uplinks[*at].kept;
		}
	}
}

static int worst_first(const void *left, const void *right)
{
	const struct tg_candidate *a = left, *b = right;

	if (a->rank != b->rank)
		return a->rank < b->rank ? 1 : -1;
	return (a->channel > b->channel) - (a->channel < b->channel);
}

static uint32_t rank(struct tg_choice *choice, const struct tg_avoidances *avoidances,
		     const uint8_t *avoided)
{
	uint32_t count = 0;

	for (const struct tg_avoidance *avoidance = avoidances->list;
	     avoidance < avoidances->list + avoidances->count; avoidance++) {
		uint64_t weight = avoidance->avoid == TG_AVOID_NOISY ? avoidance->weight : 0;

		if (avoidance->channel == TG_NOWHERE || !avoidance->avoid ||
		    count == choice->topology->channel_count)
			continue;
		weight *= 2;
		if (avoidance->was_granted || (avoided && avoided[avoidance->channel]))
			weight += 2 * (weight / 2 / HANDICAP) + 1;
		choice->candidates[count++] =
			(struct tg_candidate){ (uint64_t)avoidance->avoid << 40 | weight,
					       avoidance->channel, avoidance->avoid,
					       avoidance->as_leaving };
	}
	qsort(choice->candidates, count, sizeof(*choice->candidates), worst_first);
	return count;
}

static void set(struct tg_choice *choice, uint32_t channel, enum tg_avoid avoid,
		enum tg_obstacle obstacle)
{
	const uint32_t back = choice->topology->channels[channel].back;

	choice->avoid[channel] = choice->avoid[back] = avoid;
	choice->obstacles[channel] = choice->obstacles[back] = obstacle;
}

/* The one switch that a switch without hosts still reaches, if avoided links have left just one. */
static uint32_t last_neighbour(const struct tg_choice *choice, uint32_t at)
{
	uint32_t last = TG_NOWHERE;
	bool impaired = false;

	if (choice->topology->switches[at].hosts)
		return TG_NOWHERE;
	TG_EACH_LINK (choice->topology, at, channel) {
		const uint32_t to = choice->topology->channels[channel].to;

		if (choice->avoid[channel])
			impaired = true;
		else if (last != TG_NOWHERE && last != to)
			return TG_NOWHERE;
		else
			last = to;
	}
	return impaired ? last : TG_NOWHERE;
}

/* A link into a dead end can carry nothing, so it is not among those that are kept. */
static struct tg_uplinks useful_uplinks(const struct tg_choice *choice, uint32_t at)
{
	struct tg_uplinks uplinks = { .total = choice->uplinks[at].total };

	if (!choice->topology->switches[at].hosts)
		return uplinks;
	TG_EACH_LINK (choice->topology, at, channel)
		uplinks.kept +=
			!choice->avoid[channel] &&
			last_neighbour(choice, choice->topology->channels[channel].to) != at;
	return uplinks;
}

static enum tg_obstacle obstacle_at(const struct tg_choice *choice, uint32_t at)
{
	const struct tg_uplinks left = useful_uplinks(choice, at);

	if (left.kept == choice->uplinks[at].kept || tg_uplinks_suffice(left, choice->min_uplinks))
		return TG_OBSTACLE_NONE;
	return left.kept ? TG_OBSTACLE_MIN_UPLINKS : TG_OBSTACLE_NO_WAY;
}

/* It costs an uplink at each end, and at a switch to which it leaves a dead end. */
static void grant(struct tg_choice *choice, const struct tg_candidate *candidate)
{
	const struct tg_channel *link = &choice->topology->channels[candidate->channel];
	uint32_t losers[] = { link->from, link->to, TG_NOWHERE, TG_NOWHERE };
	enum tg_obstacle obstacle = TG_OBSTACLE_NONE;

	set(choice, candidate->channel,
	    candidate->as_leaving ? MAX(candidate->avoid, TG_AVOID_LEAVING) : candidate->avoid,
	    TG_OBSTACLE_NONE);
	losers[2] = last_neighbour(choice, link->from);
	losers[3] = last_neighbour(choice, link->to);
	for (size_t i = 0; i < G_N_ELEMENTS(losers); i++)
		if (candidate->avoid == TG_AVOID_NOISY && losers[i] != TG_NOWHERE)
			obstacle = MAX(obstacle, obstacle_at(choice, losers[i]));
	if (obstacle) {
		set(choice, candidate->channel, TG_AVOID_NONE, obstacle);
		return;
	}
	for (size_t i = 0; i < G_N_ELEMENTS(losers); i++)
		if (losers[i] != TG_NOWHERE)
			choice->uplinks[losers[i]] = useful_uplinks(choice, losers[i]);
}

static uint32_t group_of(uint32_t *groups, uint32_t at)
{
	while (groups[at] != at)
		at = groups[at] = groups[groups[at]];
	return at;
}

/* False if its ends were in one group already. */
static bool join(uint32_t *groups, const struct tg_channel *link)
{
	const uint32_t here = group_of(groups, link->from), there = group_of(groups, link->to);

	groups[here] = there;
	return here != there;
}

/* Groups the switches that reach each other without the avoided links. */
static void group(struct tg_choice *choice)
{
	const struct tg_topology *topology = choice->topology;

	for (uint32_t at = 0; at < topology->switch_count; at++)
		choice->group[at] = at;
	for (uint32_t channel = 0; channel < topology->channel_count; channel++)
		if (topology->channels[channel].to != TG_NOWHERE && !choice->avoid[channel])
			join(choice->group, &topology->channels[channel]);
}

/* Keeps, at the end of the candidates, those that join the groups. Returns the first of them. */
static struct tg_candidate *find_bridges(struct tg_choice *choice, uint32_t count)
{
	struct tg_candidate *bridges = choice->candidates + count;

	group(choice);
	while (count--)
		if ((choice->candidates[count].avoid != TG_AVOID_DOWN || choice->every_switch) &&
		    join(choice->group,
			 &choice->topology->channels[choice->candidates[count].channel]))
			*--bridges = choice->candidates[count];
	return bridges;
}

static void find_wanted(struct tg_choice *choice)
{
	const struct tg_topology *topology = choice->topology;

	group(choice);
	memset(choice->wanted, false, topology->switch_count);
	memset(choice->bridges, 0, topology->switch_count * sizeof(*choice->bridges));
	for (uint32_t at = 0; at < topology->switch_count; at++)
		choice->wanted[group_of(choice->group, at)] |=
			topology->switches[at].hosts || choice->every_switch;
}

/* Drops the bridge if it is the only one to a group that no route between hosts needs. */
static bool prune(struct tg_choice *choice, struct tg_candidate *bridge)
{
	const struct tg_channel *link = &choice->topology->channels[bridge->channel];
	const uint32_t a = group_of(choice->group, link->from),
		       b = group_of(choice->group, link->to);

	if (!bridge->avoid || ((choice->wanted[a] || choice->bridges[a] > 1) &&
			       (choice->wanted[b] || choice->bridges[b] > 1)))
		return false;
	choice->bridges[a]--;
	choice->bridges[b]--;
	bridge->avoid = TG_AVOID_NONE;
	return true;
}

static void keep_bridges(struct tg_choice *choice, uint32_t count)
{
	struct tg_candidate *first = find_bridges(choice, count), *end = choice->candidates + count;
	const struct tg_channel *channels = choice->topology->channels;

	if (first == end)
		return;
	find_wanted(choice);
	for (const struct tg_candidate *bridge = first; bridge < end; bridge++) {
		choice->bridges[group_of(choice->group, channels[bridge->channel].from)]++;
		choice->bridges[group_of(choice->group, channels[bridge->channel].to)]++;
	}
	for (bool pruned = true; pruned;) {
		pruned = false;
		for (struct tg_candidate *bridge = first; bridge < end; bridge++)
			pruned |= prune(choice, bridge);
	}
	for (const struct tg_candidate *bridge = first; bridge < end; bridge++)
		if (bridge->avoid)
			set(choice, bridge->channel, TG_AVOID_NONE, TG_OBSTACLE_NO_WAY);
}

void tg_choice_make(struct tg_choice *choice, const struct tg_avoidances *avoidances,
		    const uint8_t *avoided)
{
	const uint32_t count = rank(choice, avoidances, avoided);

	choice->min_uplinks = avoidances->min_uplinks;
	memset(choice->avoid, TG_AVOID_NONE, choice->topology->channel_count);
	memset(choice->obstacles, TG_OBSTACLE_NONE, choice->topology->channel_count);
	tg_uplinks_count(choice->topology, avoidances, false, choice->uplinks);
	for (uint32_t i = 0; i < count; i++)
		grant(choice, &choice->candidates[i]);
	if (count)
		keep_bridges(choice, count);
}
