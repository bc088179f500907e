// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/routability.h"

#include <glib.h>
#include <stdlib.h>

#include "route/routability.h"

static bool keeps_uplinks(const struct tg_topology *topology, struct tg_route_requests *requests,
			  struct tg_avoidance *avoidance)
{
	struct tg_uplinks *uplinks = calloc(topology->switch_count, sizeof(*uplinks));
	const enum tg_avoid had = avoidance->avoid;
	bool kept = uplinks;

	avoidance->avoid = MAX(had, TG_AVOID_LEAVING);
	if (uplinks)
		tg_uplinks_count(topology, &requests->avoidances, requests->dry_run, uplinks);
	avoidance->avoid = had;
	for (const uint32_t *at = avoidance->ends; kept && at < avoidance->ends + 2; at++)
		kept = *at == TG_NOWHERE ||
		       tg_uplinks_suffice(uplinks[*at], requests->avoidances.min_uplinks);
	free(uplinks);
	return kept;
}

enum tg_hold tg_routability_check(const struct tg_topology *topology,
				  struct tg_route_requests *requests, uint32_t index, bool *losers)
{
	static const enum tg_hold holds[] = {
		[TG_ROUTABILITY_ROUTABLE] = TG_HOLD_NONE,
		[TG_ROUTABILITY_UNSURE] = TG_HOLD_UNSURE,
		[TG_ROUTABILITY_MAY_LOOP] = TG_HOLD_MAY_LOOP,
		[TG_ROUTABILITY_FALLS_BACK] = TG_HOLD_FALLS_BACK,
		[TG_ROUTABILITY_LOSES_ROUTES] = TG_HOLD_LOSES_ROUTES,
		[TG_ROUTABILITY_FAILS] = TG_HOLD_NO_ENGINE,
	};
	const bool ordered = requests->list[index].ordered;

	if (!topology)
		return TG_HOLD_UNSURE;
	if (!ordered && !keeps_uplinks(topology, requests, &requests->avoidance_list[index]))
		return TG_HOLD_MIN_UPLINKS;
	return holds[tg_routability_of(
		&(struct tg_question){ .topology = topology,
				       .looped = topology->looped,
				       .incomplete = topology->incomplete,
				       .avoidances = &requests->avoidances,
				       .asked = &requests->avoidance_list[index],
				       .dry_run = requests->dry_run && !ordered,
				       .losers = losers })];
}
