// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/detours.h"

#include <inttypes.h>

#include "cable/health.h"
#include "cable/admin.h"

static bool is_to_be_avoided(const struct tg_ledger *ledger, const struct tg_cable *cable)
{
	return tg_health_avoids(ledger, cable) && !ledger->rules.observe;
}

static void admit(struct tg_ledger *ledger, struct tg_admin *admin)
{
	if (admin->stored.avoided == is_to_be_avoided(ledger, admin->cable))
		return;
	admin->stored.avoided = !admin->stored.avoided;
	ledger->revision++;
	ledger->avoidances++;
	if (tg_cable_is_in_use(admin->cable))
		tg_ledger_schedule(ledger, admin, 0);
}

void tg_detours_notice(struct tg_ledger *ledger, struct tg_cable *cable)
{
	struct tg_admin *admin = cable->admin;

	if (!admin && tg_health_avoids(ledger, cable)) {
		admin = tg_ledger_get_admin(ledger, cable,
					    cable->health ?
						    cable->health->subject :
						    !tg_meter_is_noisy(cable->ends[0].meter),
					    TG_MOST_DETOURS);
		ledger->avoidances += !!admin;
	}
	if (!admin)
		return;
	if (ledger->rules.sweep_on_trap) {
		admit(ledger, admin);
	} else if (admin->stored.avoided != is_to_be_avoided(ledger, cable)) {
		ledger->wants_sweep = true;
		ledger->avoidances++;
	}
	if (!tg_health_avoids(ledger, cable) && tg_cable_is_in_use(cable))
		tg_ledger_schedule(ledger, admin, 0);
}

void tg_detours_revive(struct tg_ledger *ledger, struct tg_health *health)
{
	struct tg_admin *admin = health->cable->admin;

	health->dead = ledger->spanned = false;
	if (admin && tg_cable_is_in_use(health->cable))
		tg_ledger_schedule(ledger, admin, 0);
	ledger->avoidances++;
}

void tg_detours_reopen(struct tg_ledger *ledger, bool routing)
{
	for (uint32_t slot = 0; slot < ledger->admins.high; slot++) {
		struct tg_admin *admin = tg_admin_at(ledger, slot);

		if (!admin->cable)
			continue;
		if (routing || ledger->rules.sweep_on_trap)
			admit(ledger, admin);
		admin->routes.judged = false;
		admin->routes.outcome.settled &= !routing;
		admin->routes.appraised &= !routing;
	}
	ledger->avoidances++;
}

/* With sweep_on_trap FALSE, trap 128 changes no route either. */
static bool is_dead(const struct tg_ledger *ledger, const struct tg_admin *admin)
{
	return admin->cable->health && admin->cable->health->dead &&
	       (ledger->rules.sweep_on_trap ||
		(admin->stored.avoided && tg_health_is_damped(ledger, admin->cable)));
}

enum tg_avoid tg_detours_avoidance(const struct tg_ledger *ledger, const struct tg_admin *admin)
{
	const struct tg_admin_record *stored = &admin->stored;

	if (ledger->rules.observe || !tg_cable_joins_switches(admin->cable))
		return TG_AVOID_NONE;
	if (stored->seen == TG_OFF || is_dead(ledger, admin))
		return TG_AVOID_DOWN;
	if (stored->wanted == TG_OFF && admin->routes.cleared && !admin->held)
		return TG_AVOID_LEAVING;
	if (stored->drained)
		return TG_AVOID_DRAINED;
	/* After a restart or a reset, a link that is to go off gets no routes in the meantime. */
	return stored->avoided ||
			       (stored->wanted == TG_OFF && (stored->since || !admin->wanted_at)) ?
		       TG_AVOID_NOISY :
		       TG_AVOID_NONE;
}

bool tg_detours_concern(const struct tg_ledger *ledger, const struct tg_admin *admin)
{
	const struct tg_admin_record *stored = &admin->stored;

	return tg_cable_joins_switches(admin->cable) &&
	       (stored->wanted == TG_OFF || stored->seen == TG_OFF || stored->drained ||
		stored->avoided || admin->routes.returning || admin->routes.asking ||
		is_dead(ledger, admin) || tg_health_avoids(ledger, admin->cable));
}

bool tg_detours_is_asking(const struct tg_admin *admin)
{
	return admin->routes.asking || (admin->stored.wanted == TG_OFF &&
					admin->stored.seen != TG_OFF && !admin->routes.judged);
}

const struct tg_outcome *tg_detours_outcome(const struct tg_ledger *ledger,
					    const struct tg_admin *admin)
{
	const struct tg_routes *routes = &admin->routes;

	return routes->told_at && routes->avoid == tg_detours_avoidance(ledger, admin) ?
		       &routes->outcome :
		       NULL;
}

static void announce(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	struct tg_routes *routes = &admin->routes;
	const struct tg_outcome *outcome = &routes->outcome;
	const bool kept = tg_obstacle_lasts(outcome->obstacle);

	if (!outcome->settled || routes->avoid >= TG_AVOID_LEAVING)
		return;
	if (kept && routes->announced != outcome->obstacle)
		tg_admin_say(ledger, admin, TG_EVENT_KEPT, now,
			     "%s; %" PRIu64 " routes and %" PRIu32
			     " multicast groups are left on it",
			     tg_obstacle_text(outcome->obstacle), outcome->routes, outcome->groups);
	if (routes->avoid == TG_AVOID_DRAINED && !kept && !routes->drain_announced)
		tg_admin_say(ledger, admin, TG_EVENT_DRAINED, now,
			     "no route between hosts crosses the link");
	routes->announced = outcome->obstacle;
	routes->drain_announced = routes->avoid == TG_AVOID_DRAINED && !kept;
}

/* Why a link is not avoided that routing has not been asked to. */
static enum tg_obstacle own_obstacle(const struct tg_ledger *ledger, const struct tg_admin *admin)
{
	if (ledger->rules.observe)
		return TG_OBSTACLE_OBSERVE;
	return tg_health_avoids(ledger, admin->cable) && !ledger->rules.sweep_on_trap ?
		       TG_OBSTACLE_NEXT_ROUTING :
		       TG_OBSTACLE_NONE;
}

void tg_detours_tell(struct tg_ledger *ledger, struct tg_admin *admin,
		     const struct tg_outcome *outcome, tg_time now)
{
	struct tg_routes *routes = &admin->routes;
	const bool settles =
		outcome->settled && !(tg_detours_outcome(ledger, admin) && routes->outcome.settled);

	if (!outcome->clear || !tg_detours_outcome(ledger, admin) || !routes->outcome.clear ||
	    outcome->groups != routes->outcome.groups)
		routes->told_at = now;
	routes->outcome = *outcome;
	routes->avoid = tg_detours_avoidance(ledger, admin);
	if (!routes->avoid && outcome->settled)
		routes->outcome.obstacle = own_obstacle(ledger, admin);
	if (outcome->obstacle != TG_OBSTACLE_UNCONFIRMED &&
	    tg_health_is_damped(ledger, admin->cable) &&
	    (admin->stored.avoided || !ledger->rules.sweep_on_trap)) {
		routes->appraised = true;
		routes->spare = outcome->spare;
		if (!routes->spare)
			tg_health_owe_sweep(ledger, admin->cable->health);
	}
	announce(ledger, admin, now);
	if (settles && (routes->returning || admin->stored.wanted == TG_OFF))
		tg_ledger_schedule(ledger, admin, 0);
	routes->returning &= !outcome->settled;
}

/* Returns whether it now wants the link off. */
static bool let_policy_decide(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	struct tg_routes *routes = &admin->routes;

	if (tg_admin_policy_wants_off(ledger, admin->cable, admin->subject))
		tg_admin_consider(ledger, admin->cable, admin->subject, now);
	/* Consent and the count of uplinks soon grow old. */
	routes->judged = admin->stored.wanted == TG_OFF ||
			 (routes->verdict && routes->verdict != TG_HOLD_MIN_UPLINKS);
	return admin->stored.wanted == TG_OFF;
}

void tg_detours_judge(struct tg_ledger *ledger, struct tg_admin *admin, enum tg_hold verdict,
		      tg_time now)
{
	struct tg_routes *routes = &admin->routes;

	routes->asking = false;
	routes->judged = true;
	routes->verdict =
		admin->stored.forced && tg_hold_is_doubt(verdict) ? TG_HOLD_NONE : verdict;
	if (admin->stored.wanted == TG_OFF || let_policy_decide(ledger, admin, now))
		routes->cleared = !routes->verdict;
	ledger->avoidances++;
	tg_ledger_schedule(ledger, admin, 0);
}
