// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/detours.h"

#include "cable/health.h"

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
	tg_ledger_touch(ledger, admin->cable);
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
		if (admin)
			tg_ledger_touch(ledger, cable);
	}
	if (!admin)
		return;
	if (ledger->sm.sweep_on_trap) {
		admit(ledger, admin);
	} else if (admin->stored.avoided != is_to_be_avoided(ledger, cable)) {
		ledger->sweep.heavy = true;
		tg_ledger_touch(ledger, cable);
	}
	if (!tg_health_avoids(ledger, cable) && tg_cable_is_in_use(cable))
		tg_ledger_schedule(ledger, admin, 0);
}

void tg_detours_revive(struct tg_ledger *ledger, struct tg_health *health)
{
	struct tg_admin *admin = health->cable->admin;

	health->dead = false;
	if (admin && tg_cable_is_in_use(health->cable))
		tg_ledger_schedule(ledger, admin, 0);
	tg_ledger_touch(ledger, health->cable);
}

void tg_detours_reopen(struct tg_ledger *ledger, bool routing)
{
	TG_ALL_ADMINS (ledger, admin) {
		if (!admin->cable)
			continue;
		if (routing || ledger->sm.sweep_on_trap)
			admit(ledger, admin);
		tg_routes_expire_check(&admin->routes);
		admin->routes.outcome.settled &= !routing;
		admin->routes.spare = routing ? TG_SPARE_UNKNOWN : admin->routes.spare;
		tg_ledger_touch(ledger, admin->cable);
	}
	ledger->requests++; /* min_uplinks may have changed */
}

/* With sweep_on_trap FALSE, trap 128 changes no route either. */
static bool is_dead(const struct tg_ledger *ledger, const struct tg_admin *admin)
{
	return admin->cable->health && admin->cable->health->dead &&
	       (ledger->sm.sweep_on_trap ||
		(admin->stored.avoided && tg_health_is_damped(ledger, admin->cable)));
}

enum tg_avoid tg_detours_level(const struct tg_ledger *ledger, const struct tg_admin *admin)
{
	const struct tg_admin_record *stored = &admin->stored;
	/* After a restart or a reset, a link that is to go off gets no routes in the meantime. */
	const bool was_off =
		tg_admin_wanted(admin) == TG_OFF && (stored->since || !admin->wanted_at);

	if (ledger->rules.observe || !tg_ledger_steers(ledger, admin->cable))
		return TG_AVOID_NONE;
	if (is_dead(ledger, admin))
		return TG_AVOID_DOWN;
	if (tg_admin_states[admin->state].avoid)
		return tg_admin_states[admin->state].avoid;
	if (stored->drained || stored->proving)
		return TG_AVOID_DRAINED;
	return stored->avoided || was_off ? TG_AVOID_NOISY : TG_AVOID_NONE;
}

bool tg_detours_concern(const struct tg_ledger *ledger, const struct tg_admin *admin)
{
	const struct tg_admin_record *stored = &admin->stored;

	return tg_ledger_steers(ledger, admin->cable) &&
	       (tg_admin_wanted(admin) == TG_OFF || tg_admin_seen(admin) == TG_OFF ||
		stored->drained || stored->proving || stored->avoided ||
		admin->state == TG_ADMIN_RETURNING || admin->routes.check == TG_CHECK_WANTED ||
		is_dead(ledger, admin) || tg_health_avoids(ledger, admin->cable));
}

const struct tg_outcome *tg_detours_outcome(const struct tg_ledger *ledger,
					    const struct tg_admin *admin)
{
	const struct tg_routes *routes = &admin->routes;

	return routes->told_at && routes->avoid == tg_detours_level(ledger, admin) ?
		       &routes->outcome :
		       NULL;
}
