// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The ledger's exchange with the router: requests out, and outcomes and checks in. */
#include <glib.h>
#include <inttypes.h>

#include "cable/admin.h"
#include "cable/detect/traps.h"
#include "cable/detours.h"
#include "cable/health.h"
#include "cable/cabling.h"

static uint32_t weight_of(const struct tg_admin *admin)
{
	uint64_t traps = 0;

	if (tg_admin_wanted(admin) == TG_OFF || tg_cable_has(admin->cable, TG_CAUSE_FLAPPING))
		return UINT32_MAX;
	if (tg_cable_has(admin->cable, TG_CAUSE_ERRORS))
		traps = TG_REPORTED_TRAPS;
	for (const struct tg_end *end = admin->cable->ends; end < admin->cable->ends + 2; end++)
		traps += tg_meter_is_noisy(end->meter) ? end->meter->run : 0;
	return MIN(traps, UINT32_MAX);
}

static bool is_ordered(const struct tg_admin *admin)
{
	return tg_admin_wanted(admin) == TG_OFF && admin->stored.ordered;
}

static bool counts_as_leaving(const struct tg_ledger *ledger, const struct tg_admin *admin)
{
	return admin->stored.avoided && tg_health_is_damped(ledger, admin->cable);
}

static bool needs_check(const struct tg_admin *admin)
{
	return admin->routes.check == TG_CHECK_WANTED ||
	       (admin->routes.check == TG_UNCHECKED && tg_admin_wanted(admin) == TG_OFF &&
		tg_admin_seen(admin) != TG_OFF);
}

static void add(struct tg_route_requests *requests, const struct tg_ledger *ledger,
		const struct tg_admin *admin)
{
	const struct tg_end *ends = admin->cable->ends;
	const struct tg_outcome *outcome = &admin->routes.outcome;

	requests->list[requests->avoidances.count] =
		(struct tg_requested_link){ .ends = { ends[0].id, ends[1].id },
					    .to_check = needs_check(admin),
					    .ordered = is_ordered(admin) };
	requests->avoidance_list[requests->avoidances.count++] =
		(struct tg_avoidance){ .avoid = tg_detours_level(ledger, admin),
				       .weight = weight_of(admin),
				       .as_leaving = counts_as_leaving(ledger, admin),
				       .dry_run_disabled = tg_guards_would_disable(admin),
				       .was_granted = outcome->granted,
				       .clear = outcome->clear };
}

void tg_ledger_copy_requests(const struct tg_ledger *ledger, struct tg_route_requests *requests)
{
	requests->avoidances =
		(struct tg_avoidances){ requests->avoidance_list, 0, ledger->rules.min_uplinks };
	requests->revision = ledger->requests;
	requests->dry_run = ledger->rules.dry_run;
	TG_ALL_ADMINS (ledger, admin)
		if (admin->cable && tg_detours_concern(ledger, admin))
			add(requests, ledger, admin);
}

tg_time tg_ledger_requests_due(const struct tg_ledger *ledger,
			       const struct tg_route_requests *requests)
{
	return ledger->requests != requests->revision ? ledger->more_losses_until : TG_NEVER;
}

static bool is_active(const struct tg_ledger *ledger, const struct tg_end *end)
{
	struct tg_port_snapshot snapshot;

	tg_ledger_look(ledger, end->id, &snapshot);
	return snapshot.port_state == TG_PORT_ACTIVE;
}

/* This routing knows that a link was lost, unless the SM still has both its ports as Active. */
void tg_ledger_follow_routing(struct tg_ledger *ledger, bool engine_runs, tg_time now)
{
	TG_ALL_HEALTHS (ledger, health)
		if (health->dead && !(is_active(ledger, &health->cable->ends[0]) &&
				      is_active(ledger, &health->cable->ends[1])))
			tg_detours_revive(ledger, health);
	/* A link in place of one that is drained or proving must get no routes in this routing. */
	TG_ALL_ADMINS (ledger, admin)
		for (unsigned int side = 0;
		     side < 2 && (admin->stored.drained || admin->stored.proving); side++)
			tg_cabling_look(ledger, admin->cable->ends[side].id, now);
	tg_detours_reopen(ledger, engine_runs);
}

/* The record behind that request, if it still asks for the same; or NULL. */
static struct tg_admin *find_asker(const struct tg_route_requests *requests, uint32_t index,
				   const struct tg_ledger *ledger)
{
	const struct tg_requested_link *link = &requests->list[index];
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, link->ends[0]);

	if (!cable || !cable->admin || !tg_same_port(cable->ends[1].id, link->ends[1]) ||
	    is_ordered(cable->admin) != link->ordered ||
	    counts_as_leaving(ledger, cable->admin) != requests->avoidance_list[index].as_leaving ||
	    tg_detours_level(ledger, cable->admin) != requests->avoidance_list[index].avoid)
		return NULL;
	return cable->admin;
}

static void announce(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	struct tg_routes *routes = &admin->routes;
	const struct tg_outcome *outcome = &routes->outcome;
	const bool kept = tg_obstacle_lasts(outcome->obstacle);
	const bool was_drained = routes->announced_avoid == TG_AVOID_DRAINED &&
				 !tg_obstacle_lasts(routes->announced_obstacle);

	if (!outcome->settled || routes->avoid >= TG_AVOID_LEAVING || admin->stored.proving)
		return;
	if (kept && routes->announced_obstacle != outcome->obstacle)
		tg_admin_say(ledger, admin, TG_EVENT_KEPT, now,
			     "%s; %" PRIu64 " routes and %" PRIu32
			     " multicast groups are left on it",
			     tg_obstacle_text(outcome->obstacle), outcome->routes, outcome->groups);
	if (routes->avoid == TG_AVOID_DRAINED && !kept && !was_drained)
		tg_admin_say(ledger, admin, TG_EVENT_DRAINED, now,
			     "no route between hosts crosses the link");
	routes->announced_avoid = routes->avoid;
	routes->announced_obstacle = outcome->obstacle;
}

/* Why a link is not avoided that routing has not been asked to. */
static enum tg_obstacle own_obstacle(const struct tg_ledger *ledger, const struct tg_admin *admin)
{
	if (ledger->rules.observe)
		return TG_OBSTACLE_OBSERVE;
	return tg_health_avoids(ledger, admin->cable) && !ledger->sm.sweep_on_trap ?
		       TG_OBSTACLE_NEXT_ROUTING :
		       TG_OBSTACLE_NONE;
}

static void note_spare(struct tg_ledger *ledger, struct tg_admin *admin,
		       const struct tg_outcome *outcome)
{
	if (outcome->obstacle == TG_OBSTACLE_UNCONFIRMED ||
	    !tg_health_is_damped(ledger, admin->cable) ||
	    (!admin->stored.avoided && ledger->sm.sweep_on_trap))
		return;
	admin->routes.spare = outcome->spare ? TG_SPARE : TG_NOT_SPARE;
	if (!outcome->spare)
		tg_health_catch_up_sweep(ledger, admin->cable->health);
}

static void take_outcome(struct tg_ledger *ledger, struct tg_admin *admin,
			 const struct tg_outcome *outcome, tg_time now)
{
	struct tg_routes *routes = &admin->routes;
	const struct tg_outcome *last = tg_detours_outcome(ledger, admin);
	const bool settles = outcome->settled && !(last && last->settled);

	if (!outcome->clear || !last || !last->clear || outcome->groups != last->groups)
		routes->told_at = now;
	routes->outcome = *outcome;
	routes->avoid = tg_detours_level(ledger, admin);
	if (!routes->avoid && outcome->settled)
		routes->outcome.obstacle = own_obstacle(ledger, admin);
	note_spare(ledger, admin, outcome);
	announce(ledger, admin, now);
	if (settles && (admin->state == TG_ADMIN_RETURNING || tg_admin_wanted(admin) == TG_OFF))
		tg_ledger_schedule(ledger, admin, 0);
	if (outcome->settled)
		tg_admin_change(ledger, admin, TG_ON_ROUTES_BACK);
}

void tg_ledger_set_outcome(struct tg_ledger *ledger, const struct tg_route_requests *requests,
			   uint32_t index, const struct tg_outcome *outcome, tg_time now)
{
	struct tg_admin *admin = find_asker(requests, index, ledger);

	if (admin)
		take_outcome(ledger, admin, outcome, now);
}

static void let_policy_decide(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	struct tg_routes *routes = &admin->routes;

	if (tg_admin_policy_wants_off(ledger, admin->cable, admin->subject))
		tg_admin_consider(ledger, admin->cable, admin->subject, now);
	/* A consent that is not used, and the count of uplinks, soon grow old. */
	routes->check =
		tg_admin_wanted(admin) == TG_OFF ||
				(routes->objection && routes->objection != TG_HOLD_MIN_UPLINKS) ?
			TG_CHECKED :
			TG_UNCHECKED;
}

void tg_ledger_set_check(struct tg_ledger *ledger, const struct tg_route_requests *requests,
			 uint32_t index, enum tg_hold objection, tg_time now)
{
	struct tg_admin *admin = find_asker(requests, index, ledger);

	if (!admin || !needs_check(admin))
		return;
	admin->routes.check = TG_CHECKED;
	admin->routes.objection =
		admin->stored.forced && tg_hold_is_doubt(objection) ? TG_HOLD_NONE : objection;
	if (tg_admin_wanted(admin) != TG_OFF)
		let_policy_decide(ledger, admin, now);
	tg_admin_change(ledger, admin, admin->routes.objection ? TG_ON_UNROUTABLE : TG_ON_ROUTABLE);
	tg_ledger_touch(ledger, admin->cable);
	tg_ledger_schedule(ledger, admin, 0);
}
