// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/claims.h"

#include <glib.h>

#include "cable/detours.h"
#include "cable/guards.h"
#include "cable/health.h"
#include "cable/policy.h"

static uint32_t weight_of(const struct tg_watch *watch)
{
	uint64_t traps = 0;

	if (watch->service.wanted == TG_OFF || tg_cable_has(watch->cable, TG_CAUSE_FLAPPING))
		return UINT32_MAX;
	if (tg_cable_has(watch->cable, TG_CAUSE_ERRORS))
		traps = TG_REPORTED_TRAPS;
	for (const struct tg_end *end = watch->cable->ends; end < watch->cable->ends + 2; end++)
		traps += tg_meter_is_noisy(end->meter) ? end->meter->run : 0;
	return MIN(traps, UINT32_MAX);
}

static bool is_ordered(const struct tg_watch *watch)
{
	return watch->service.wanted == TG_OFF && watch->service.ordered;
}

static bool is_left_wholly(const struct tg_ledger *ledger, const struct tg_watch *watch)
{
	return watch->service.avoided && tg_health_is_damped(ledger, watch->cable);
}

static void add(struct tg_claims *claims, const struct tg_ledger *ledger,
		const struct tg_watch *watch)
{
	const struct tg_end *ends = watch->cable->ends;
	const struct tg_outcome *outcome = &watch->routes.outcome;

	claims->list[claims->wishes.count] =
		(struct tg_claim){ .ends = { ends[0].id, ends[1].id },
				   .asking = tg_detours_is_asking(watch),
				   .ordered = is_ordered(watch) };
	claims->wish_list[claims->wishes.count++] =
		(struct tg_wish){ .avoid = tg_detours_wish(ledger, watch),
				  .weight = weight_of(watch),
				  .wholly = is_left_wholly(ledger, watch),
				  .rehearsed = tg_guards_is_rehearsed(watch),
				  .incumbent = outcome->granted,
				  .clear = outcome->clear };
}

void tg_claims_copy(struct tg_claims *claims, const struct tg_ledger *ledger)
{
	claims->wishes = (struct tg_wishes){ claims->wish_list, 0, ledger->rules.min_uplinks };
	claims->revision = ledger->wishes;
	claims->rehearsal = ledger->rules.dry_run;
	for (uint32_t slot = 0; slot < ledger->watches.high; slot++)
		if (tg_watch_at(ledger, slot)->cable &&
		    tg_detours_concern(ledger, tg_watch_at(ledger, slot)))
			add(claims, ledger, tg_watch_at(ledger, slot));
}

uint32_t tg_claims_get(struct tg_claims *claims, struct tg_port_id port, struct tg_port_id peer)
{
	uint32_t index = 0;

	while (index < claims->wishes.count && !tg_same_port(claims->list[index].ends[0], port) &&
	       !tg_same_port(claims->list[index].ends[1], port))
		index++;
	if (index == claims->wishes.count) {
		claims->list[index] = (struct tg_claim){ .ends = { port, peer } };
		claims->wish_list[claims->wishes.count++] = (struct tg_wish){ 0 };
	}
	return index;
}

static void locate(const struct tg_fabric *fabric, const struct tg_claim *claim,
		   struct tg_wish *wish)
{
	wish->ends[0] = tg_fabric_find(fabric, claim->ends[0].guid);
	wish->ends[1] = tg_fabric_find(fabric, claim->ends[1].guid);
	wish->channel = tg_fabric_find_link(fabric, wish->ends[0], claim->ends[0].number);
	if (wish->channel != TG_NOWHERE &&
	    fabric->channels[wish->channel].back !=
		    tg_fabric_find_link(fabric, wish->ends[1], claim->ends[1].number))
		wish->channel = TG_NOWHERE;
}

void tg_claims_locate(struct tg_claims *claims, const struct tg_fabric *fabric)
{
	for (uint32_t i = 0; i < claims->wishes.count; i++)
		locate(fabric, &claims->list[i], &claims->wish_list[i]);
}

struct tg_watch *tg_claims_watch(const struct tg_claims *claims, uint32_t index,
				 const struct tg_ledger *ledger)
{
	const struct tg_claim *claim = &claims->list[index];
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, claim->ends[0]);

	if (!cable || !cable->watch || !tg_same_port(cable->ends[1].id, claim->ends[1]) ||
	    is_ordered(cable->watch) != claim->ordered ||
	    is_left_wholly(ledger, cable->watch) != claims->wish_list[index].wholly ||
	    tg_detours_wish(ledger, cable->watch) != claims->wish_list[index].avoid)
		return NULL;
	return cable->watch;
}
