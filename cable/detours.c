// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/detours.h"

#include <inttypes.h>

#include "cable/health.h"
#include "cable/service.h"

static bool is_to_be_avoided(const struct tg_ledger *ledger, const struct tg_cable *cable)
{
	return tg_health_avoids(ledger, cable) && !ledger->rules.observe;
}

static void admit(struct tg_ledger *ledger, struct tg_watch *watch)
{
	if (watch->service.avoided == is_to_be_avoided(ledger, watch->cable))
		return;
	watch->service.avoided = !watch->service.avoided;
	ledger->revision++;
	ledger->wishes++;
	if (tg_cable_is_in_use(watch->cable))
		tg_ledger_schedule(ledger, watch, 0);
}

void tg_detours_notice(struct tg_ledger *ledger, struct tg_cable *cable)
{
	struct tg_watch *watch = cable->watch;

	if (!watch && tg_health_avoids(ledger, cable)) {
		watch = tg_ledger_watch(ledger, cable,
					cable->health ? cable->health->subject :
							!tg_meter_is_noisy(cable->ends[0].meter),
					TG_MOST_DETOURS);
		ledger->wishes += !!watch;
	}
	if (!watch)
		return;
	if (ledger->rules.sweep_on_trap) {
		admit(ledger, watch);
	} else if (watch->service.avoided != is_to_be_avoided(ledger, cable)) {
		ledger->wants_sweep = true;
		ledger->wishes++;
	}
	if (!tg_health_avoids(ledger, cable) && tg_cable_is_in_use(cable))
		tg_ledger_schedule(ledger, watch, 0);
}

void tg_detours_revive(struct tg_ledger *ledger, struct tg_health *health)
{
	struct tg_watch *watch = health->cable->watch;

	health->dead = ledger->spanned = false;
	if (watch && tg_cable_is_in_use(health->cable))
		tg_ledger_schedule(ledger, watch, 0);
	ledger->wishes++;
}

void tg_detours_reopen(struct tg_ledger *ledger, bool routing)
{
	for (uint32_t slot = 0; slot < ledger->watches.high; slot++) {
		struct tg_watch *watch = tg_watch_at(ledger, slot);

		if (!watch->cable)
			continue;
		if (routing || ledger->rules.sweep_on_trap)
			admit(ledger, watch);
		watch->routes.judged = false;
		watch->routes.outcome.settled &= !routing;
		watch->routes.appraised &= !routing;
	}
	ledger->wishes++;
}

/* With sweep_on_trap FALSE, trap 128 changes no route either. */
static bool is_dead(const struct tg_ledger *ledger, const struct tg_watch *watch)
{
	return watch->cable->health && watch->cable->health->dead &&
	       (ledger->rules.sweep_on_trap ||
		(watch->service.avoided && tg_health_is_damped(ledger, watch->cable)));
}

enum tg_avoid tg_detours_wish(const struct tg_ledger *ledger, const struct tg_watch *watch)
{
	const struct tg_service *service = &watch->service;

	if (ledger->rules.observe || !tg_cable_joins_switches(watch->cable))
		return TG_AVOID_NONE;
	if (service->seen == TG_OFF || is_dead(ledger, watch))
		return TG_AVOID_DOWN;
	if (service->wanted == TG_OFF && watch->routes.cleared && !watch->held)
		return TG_AVOID_LEAVING;
	if (service->drained)
		return TG_AVOID_DRAINED;
	/* After a restart or a reset, a link that is to go off gets no routes in the meantime. */
	return service->avoided || (service->wanted == TG_OFF &&
				    (service->since || !watch->wanted_at)) ?
		       TG_AVOID_NOISY :
		       TG_AVOID_NONE;
}

bool tg_detours_concern(const struct tg_ledger *ledger, const struct tg_watch *watch)
{
	const struct tg_service *service = &watch->service;

	return tg_cable_joins_switches(watch->cable) &&
	       (service->wanted == TG_OFF || service->seen == TG_OFF || service->drained ||
		service->avoided || watch->routes.returning || watch->routes.asking ||
		is_dead(ledger, watch) || tg_health_avoids(ledger, watch->cable));
}

bool tg_detours_is_asking(const struct tg_watch *watch)
{
	return watch->routes.asking || (watch->service.wanted == TG_OFF &&
					watch->service.seen != TG_OFF && !watch->routes.judged);
}

const struct tg_outcome *tg_detours_outcome(const struct tg_ledger *ledger,
					    const struct tg_watch *watch)
{
	const struct tg_routes *routes = &watch->routes;

	return routes->told_at && routes->avoid == tg_detours_wish(ledger, watch) ?
		       &routes->outcome :
		       NULL;
}

static void announce(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	struct tg_routes *routes = &watch->routes;
	const struct tg_outcome *outcome = &routes->outcome;
	const bool kept = tg_obstacle_lasts(outcome->obstacle);

	if (!outcome->settled || routes->avoid >= TG_AVOID_LEAVING)
		return;
	if (kept && routes->announced != outcome->obstacle)
		tg_watch_say(ledger, watch, TG_EVENT_KEPT, now,
			     "%s; %" PRIu64 " routes and %" PRIu32
			     " multicast groups are left on it",
			     tg_obstacle_text(outcome->obstacle), outcome->routes, outcome->groups);
	if (routes->avoid == TG_AVOID_DRAINED && !kept && !routes->drain_announced)
		tg_watch_say(ledger, watch, TG_EVENT_DRAINED, now,
			     "no route between hosts crosses the link");
	routes->announced = outcome->obstacle;
	routes->drain_announced = routes->avoid == TG_AVOID_DRAINED && !kept;
}

/* Why a link is not avoided that routing has not been asked to. */
static enum tg_obstacle own_obstacle(const struct tg_ledger *ledger, const struct tg_watch *watch)
{
	if (ledger->rules.observe)
		return TG_OBSTACLE_OBSERVE;
	return tg_health_avoids(ledger, watch->cable) && !ledger->rules.sweep_on_trap ?
		       TG_OBSTACLE_NEXT_ROUTING :
		       TG_OBSTACLE_NONE;
}

void tg_detours_tell(struct tg_ledger *ledger, struct tg_watch *watch,
		     const struct tg_outcome *outcome, tg_time now)
{
	struct tg_routes *routes = &watch->routes;
	const bool settles =
		outcome->settled && !(tg_detours_outcome(ledger, watch) && routes->outcome.settled);

	if (!outcome->clear || !tg_detours_outcome(ledger, watch) || !routes->outcome.clear ||
	    outcome->groups != routes->outcome.groups)
		routes->told_at = now;
	routes->outcome = *outcome;
	routes->avoid = tg_detours_wish(ledger, watch);
	if (!routes->avoid && outcome->settled)
		routes->outcome.obstacle = own_obstacle(ledger, watch);
	if (outcome->obstacle != TG_OBSTACLE_UNCONFIRMED &&
	    tg_health_is_damped(ledger, watch->cable) &&
	    (watch->service.avoided || !ledger->rules.sweep_on_trap)) {
		routes->appraised = true;
		routes->spare = outcome->spare;
		if (!routes->spare)
			tg_health_owe_sweep(ledger, watch->cable->health);
	}
	announce(ledger, watch, now);
	if (settles && (routes->returning || watch->service.wanted == TG_OFF))
		tg_ledger_schedule(ledger, watch, 0);
	routes->returning &= !outcome->settled;
}

/* Returns whether it now wants the link off. */
static bool let_policy_decide(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	struct tg_routes *routes = &watch->routes;

	if (tg_service_is_condemned(ledger, watch->cable, watch->subject))
		tg_service_consider(ledger, watch->cable, watch->subject, now);
	/* Consent and the count of uplinks soon grow old. */
	routes->judged = watch->service.wanted == TG_OFF ||
			 (routes->verdict && routes->verdict != TG_HOLD_MIN_UPLINKS);
	return watch->service.wanted == TG_OFF;
}

void tg_detours_judge(struct tg_ledger *ledger, struct tg_watch *watch, enum tg_hold verdict,
		      tg_time now)
{
	struct tg_routes *routes = &watch->routes;

	routes->asking = false;
	routes->judged = true;
	routes->verdict =
		watch->service.forced && tg_hold_is_doubt(verdict) ? TG_HOLD_NONE : verdict;
	if (watch->service.wanted == TG_OFF || let_policy_decide(ledger, watch, now))
		routes->cleared = !routes->verdict;
	ledger->wishes++;
	tg_ledger_schedule(ledger, watch, 0);
}
