// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/verdict.h"

#include <glib.h>
#include <stdlib.h>

#include "route/outlook.h"

static bool keeps_uplinks(const struct tg_fabric *fabric, struct tg_claims *claims,
			  struct tg_wish *wish)
{
	struct tg_uplinks *uplinks = calloc(fabric->switch_count, sizeof(*uplinks));
	const enum tg_avoid had = wish->avoid;
	bool kept = uplinks;

	wish->avoid = MAX(had, TG_AVOID_LEAVING);
	if (uplinks)
		tg_uplinks_count(fabric, &claims->wishes, claims->rehearsal, uplinks);
	wish->avoid = had;
	for (const uint32_t *at = wish->ends; kept && at < wish->ends + 2; at++)
		kept = *at == TG_NOWHERE ||
		       tg_uplinks_suffice(uplinks[*at], claims->wishes.min_uplinks);
	free(uplinks);
	return kept;
}

enum tg_hold tg_verdict_of(struct tg_terrain terrain, struct tg_claims *claims, uint32_t index,
			   bool *losers)
{
	static const enum tg_hold holds[] = {
		[TG_OUTLOOK_ROUTABLE] = TG_HOLD_NONE,
		[TG_OUTLOOK_UNSURE] = TG_HOLD_UNSURE,
		[TG_OUTLOOK_MAY_LOOP] = TG_HOLD_MAY_LOOP,
		[TG_OUTLOOK_FALLS_BACK] = TG_HOLD_FALLS_BACK,
		[TG_OUTLOOK_LOSES_ROUTES] = TG_HOLD_LOSES_ROUTES,
		[TG_OUTLOOK_FAILS] = TG_HOLD_NO_ENGINE,
	};
	const bool ordered = claims->list[index].ordered;

	if (!terrain.fabric)
		return TG_HOLD_UNSURE;
	if (!ordered && !keeps_uplinks(terrain.fabric, claims, &claims->wish_list[index]))
		return TG_HOLD_MIN_UPLINKS;
	return holds[tg_outlook_of(
		&(struct tg_question){ .fabric = terrain.fabric,
				       .looped = terrain.looped,
				       .incomplete = terrain.incomplete,
				       .wishes = &claims->wishes,
				       .asked = &claims->wish_list[index],
				       .rehearsal = claims->rehearsal && !ordered,
				       .losers = losers })];
}
