// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/proposal.h"

#include <glib.h>
#include <stdlib.h>

#include "route/plan.h"

struct study {
	const struct tg_topology *topology;
	struct tg_route_requests *requests;
	const struct tg_proposal *proposal;
	struct tg_preview *preview;
	uint32_t indexes[UINT8_MAX]; /* of each link's request */
	struct tg_choice choice;

	/* By channel. */
	uint8_t *avoid_now;
	uint8_t *gone;
	bool *links;
	/* By switch. */
	bool *losers;
	bool *counted;
	uint8_t *hops;
	uint32_t *queue;
};

static const struct tg_avoidance *avoidance_of(const struct study *study, unsigned int link)
{
	return &study->requests->avoidance_list[study->indexes[link]];
}

static void choose(struct study *study)
{
	const struct tg_topology *topology = study->topology;
	const struct tg_link_list *links = study->proposal->links;
	struct tg_route_requests *requests = study->requests;

	for (unsigned int i = 0; i < links->count; i++)
		study->indexes[i] =
			tg_requests_get(requests, links->list[i].port.id, links->list[i].peer.id);
	tg_requests_locate(requests, topology);
	/* The one link that an engine keeps to a drained switch carries no route between hosts. */
	study->choice.every_switch = false;
	tg_choice_make(&study->choice, &requests->avoidances, NULL);
	memcpy(study->avoid_now, study->choice.avoid, topology->channel_count);
	for (unsigned int i = 0; i < links->count; i++) {
		struct tg_avoidance *avoidance = &requests->avoidance_list[study->indexes[i]];

		avoidance->avoid = MAX(avoidance->avoid, study->proposal->avoid);
		requests->list[study->indexes[i]].ordered = true;
		if (avoidance->channel != TG_NOWHERE)
			study->links[avoidance->channel] = true;
	}
	tg_choice_make(&study->choice, &requests->avoidances, study->avoid_now);
}

static int smallest_share_first(const void *left, const void *right)
{
	const struct tg_uplinks *a = &((const struct tg_uplinks_left *)left)->uplinks;
	const struct tg_uplinks *b = &((const struct tg_uplinks_left *)right)->uplinks;

	return (int)(a->kept * b->total) - (int)(b->kept * a->total);
}

static void add_switch(struct study *study, const struct tg_port *port)
{
	const uint32_t at = tg_topology_find(study->topology, port->id.guid);
	struct tg_preview *preview = study->preview;
	struct tg_uplinks_left row = { .port = *port };
	const uint32_t last = MIN(preview->switch_count, TG_MOST_LISTED - 1);

	if (at == TG_NOWHERE || !study->choice.uplinks[at].total || study->counted[at])
		return;
	study->counted[at] = true;
	row.port.id.number = 0;
	row.uplinks = study->choice.uplinks[at];
	if (preview->switch_count++ == last ||
	    smallest_share_first(&row, &preview->switches[last]) < 0)
		preview->switches[last] = row;
	qsort(preview->switches, last + 1, sizeof(row), smallest_share_first);
}

static void count_uplinks(struct study *study)
{
	const struct tg_link_list *links = study->proposal->links;
	const unsigned int floor = study->requests->avoidances.min_uplinks;
	struct tg_preview *preview = study->preview;
	const struct tg_uplinks_left *worst = preview->switches;

	for (unsigned int i = 0; i < links->count; i++) {
		add_switch(study, &links->list[i].port);
		add_switch(study, &links->list[i].peer);
	}
	if (preview->switch_count && !tg_uplinks_suffice(worst->uplinks, floor))
		g_snprintf(preview->warning, sizeof(preview->warning),
			   "\"%s\" keeps %u of its %u uplinks, which is below min_uplinks=%u%%",
			   worst->port.name, worst->uplinks.kept, worst->uplinks.total, floor);
}

/* Those that the SM cannot reach without the links stand for all that the engine would part. */
static void find_cut_off(struct study *study, enum tg_avoid gone)
{
	const struct tg_topology *topology = study->topology;
	const struct tg_avoidances *avoidances = &study->requests->avoidances;
	bool any = false;

	for (const struct tg_avoidance *avoidance = avoidances->list;
	     avoidance < avoidances->list + avoidances->count; avoidance++)
		if (avoidance->channel != TG_NOWHERE && avoidance->avoid >= gone)
			study->gone[avoidance->channel] =
				study->gone[topology->channels[avoidance->channel].back] = true;
	tg_topology_measure(topology, topology->sm_switch, study->gone, 0, study->hops,
			    study->queue);
	for (uint32_t at = 0; at < topology->switch_count; at++)
		any |= study->hops[at] == TG_FAR && topology->switches[at].hosts;
	for (uint32_t at = 0; any && at < topology->switch_count; at++)
		study->losers[at] = study->hops[at] == TG_FAR;
}

static void list_hosts(const struct study *study)
{
	const struct tg_topology *topology = study->topology;
	struct tg_preview *preview = study->preview;

	for (uint32_t lid = 1; lid < topology->lid_count; lid++) {
		const struct tg_destination *address = &topology->addresses[lid],
					    *previous = address - 1;

		if (!address->host || !study->losers[address->at] ||
		    (previous->at == address->at && previous->port == address->port))
			continue;
		if (preview->host_count++ < TG_MOST_LISTED)
			preview->hosts[preview->host_count - 1].lid = lid;
	}
}

static enum tg_obstacle find_obstacle(const struct study *study)
{
	const struct tg_engine *engine = &study->topology->engine;

	if (!tg_engine_takes_detours(engine) && !tg_engine_takes_marks(engine))
		return TG_OBSTACLE_ENGINE;
	for (unsigned int i = 0; i < study->proposal->links->count; i++)
		if (avoidance_of(study, i)->channel != TG_NOWHERE &&
		    study->choice.obstacles[avoidance_of(study, i)->channel])
			return study->choice.obstacles[avoidance_of(study, i)->channel];
	return tg_engine_takes_marks(engine) ? TG_OBSTACLE_SWEEP : TG_OBSTACLE_CREDIT_LOOP;
}

static enum tg_hold judge(const struct study *study)
{
	const struct tg_topology *topology = study->topology;
	const uint32_t at =
		tg_topology_find(topology, study->proposal->links->list[0].port.id.guid);
	const enum tg_obstacle obstacle = find_obstacle(study);

	if (study->proposal->avoid == TG_AVOID_LEAVING)
		return tg_routability_check(study->topology, study->requests, study->indexes[0],
					    study->losers);
	if (obstacle == TG_OBSTACLE_ENGINE)
		return TG_HOLD_NO_DETOURS;
	if (study->proposal->whole && at != TG_NOWHERE && topology->switches[at].hosts)
		return TG_HOLD_HAS_HOSTS;
	return obstacle == TG_OBSTACLE_NO_WAY ? TG_HOLD_NO_WAY : TG_HOLD_NONE;
}

static enum tg_hold examine(struct study *study)
{
	struct tg_preview *preview = study->preview;
	enum tg_hold hold;

	choose(study);
	count_uplinks(study);
	hold = judge(study);
	if (hold == TG_HOLD_NO_WAY || hold == TG_HOLD_HAS_HOSTS ||
	    study->proposal->avoid == TG_AVOID_LEAVING)
		find_cut_off(study, study->proposal->avoid);
	list_hosts(study);
	if (study->proposal->thorough &&
	    !tg_impact_of(study->topology, study->avoid_now, study->choice.avoid, study->links,
			  &preview->impact))
		return TG_HOLD_NO_TABLES;
	preview->obstacle = preview->impact.routes_left ? find_obstacle(study) : TG_OBSTACLE_NONE;
	return hold;
}

static enum tg_hold study_links(struct study *study)
{
	const struct tg_topology *topology = study->topology;
	TG_ARENA(arena);

	tg_choice_init(&study->choice, topology, &arena);
	TG_TAKE(&arena, study->avoid_now, topology->channel_count);
	TG_TAKE(&arena, study->gone, topology->channel_count);
	TG_TAKE(&arena, study->links, topology->channel_count);
	TG_TAKE(&arena, study->losers, topology->switch_count);
	TG_TAKE(&arena, study->counted, topology->switch_count);
	TG_TAKE(&arena, study->hops, topology->switch_count);
	TG_TAKE(&arena, study->queue, topology->switch_count);
	return arena.failed ? TG_HOLD_NO_TABLES : examine(study);
}

enum tg_hold tg_proposal_study(const struct tg_topology *topology,
			       struct tg_route_requests *requests,
			       const struct tg_proposal *proposal, struct tg_preview *preview)
{
	struct study study = { topology, requests, proposal, preview, .indexes = { 0 } };
	const struct tg_port_snapshot *first = proposal->links->list;
	const bool drain = proposal->avoid == TG_AVOID_DRAINED;

	memset(preview, 0, sizeof(*preview));
	preview->links = proposal->links->count;
	if (preview->links && first->port.type == TG_NODE_SWITCH &&
	    first->peer.type == TG_NODE_SWITCH) {
		if (topology)
			return study_links(&study);
		return drain ? TG_HOLD_NO_TABLES : TG_HOLD_UNSURE;
	}
	if (drain)
		return TG_HOLD_HOST_LINK;
	preview->hosts[0] = first->port.type == TG_NODE_HOST ? first->port : first->peer;
	preview->host_count = first->linked && preview->hosts[0].type == TG_NODE_HOST;
	return TG_HOLD_NONE;
}
