// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/admin.h"

#include <glib.h>

#include "cable/health.h"
#include "cable/detect/traps.h"
#include "trap/text.h"
#include "cable/expected.h"

static void each_meter(struct tg_ledger *ledger, const struct tg_cable *cable,
		       void (*visit)(struct tg_ledger *ledger, struct tg_meter *meter))
{
	for (unsigned int side = 0; side < 2; side++)
		if (cable->ends[side].meter)
			visit(ledger, cable->ends[side].meter);
}

void tg_admin_reset_runs(struct tg_ledger *ledger, const struct tg_cable *cable, tg_time now)
{
	each_meter(ledger, cable, tg_policy_reset);
	tg_health_reset(ledger, cable, now);
}

void tg_admin_changed(struct tg_ledger *ledger, struct tg_admin *admin)
{
	ledger->revision++;
	tg_ledger_touch(ledger, admin->cable);
	if (tg_admin_seen(admin) == TG_OFF)
		each_meter(ledger, admin->cable, tg_policy_freeze);
	tg_ledger_schedule(ledger, admin, 0);
	tg_ledger_judge_at(ledger, 0);
}

void tg_admin_forget_routes(struct tg_ledger *ledger, struct tg_admin *admin)
{
	admin->routes = (struct tg_routes){ 0 };
	tg_admin_change(ledger, admin, TG_ON_ROUTES_BACK);
	tg_admin_change(ledger, admin, TG_ON_UNROUTABLE);
}

uint64_t tg_ledger_revision(const struct tg_ledger *ledger)
{
	return ledger->revision;
}

bool tg_ledger_stored(struct tg_ledger *ledger, uint64_t revision)
{
	if (revision <= ledger->stored)
		return false;
	TG_ALL_ADMINS (ledger, admin)
		if (admin->revision > ledger->stored && admin->revision <= revision)
			tg_ledger_schedule(ledger, admin, 0);
	ledger->stored = revision;
	return true;
}

static void enter_state(struct tg_ledger *ledger, struct tg_admin *admin, enum tg_admin_input input)
{
	tg_admin_change(ledger, admin, input);
	admin->attempts = admin->sets = 0;
	admin->hold = TG_HOLD_NONE;
	admin->announced = false;
	admin->retry_at = 0;
	admin->finding = admin->failure = NULL;
	tg_admin_outdate_query(admin);
}

void tg_admin_want(struct tg_ledger *ledger, struct tg_admin *admin, enum tg_admin_input input,
		   bool ordered, tg_time now)
{
	enter_state(ledger, admin, input);
	admin->routes.check = TG_UNCHECKED;
	admin->routes.objection = TG_HOLD_NONE;
	admin->stored.ordered = ordered;
	admin->stored.inherited = false;
	admin->wanted_at = now;
	tg_admin_new_version(ledger, admin);
	tg_admin_changed(ledger, admin);
	admin->revision = ledger->revision;
}

void tg_admin_search(struct tg_ledger *ledger, struct tg_admin *admin, enum tg_admin_input input,
		     unsigned int side, unsigned int ends)
{
	enter_state(ledger, admin, input);
	admin->stored.side = side;
	admin->ends_left = ends;
	admin->ends_on = 0;
	tg_ledger_schedule(ledger, admin, 0);
}

static void put_in_use(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	const struct tg_admin_record was = admin->stored;

	enter_state(ledger, admin, TG_ON_CLOSE);
	admin->stored = (struct tg_admin_record){ .side = admin->subject,
						  .relapses = was.relapses,
						  .probation_until = was.probation_until,
						  .muted_until = was.muted_until,
						  .mute_note = was.mute_note,
						  .drained = was.drained,
						  .drain_note = was.drain_note,
						  .avoided = was.avoided,
						  .proving = was.proving,
						  .check = was.check,
						  .version = was.version };
	if (ledger->reach)
		tg_admin_new_version(ledger, admin);
	/* A hold stands until the next routing, or the policy would keep draining the link. */
	if (!admin->routes.objection || was.ordered)
		tg_routes_expire_check(&admin->routes);
	admin->kept_until = tg_after(now, TG_OUTCOME_KEPT);
	tg_admin_changed(ledger, admin);
}

void tg_admin_close(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	put_in_use(ledger, admin, now);
	tg_admin_reset_runs(ledger, admin->cable, now);
}

void tg_admin_withdraw(struct tg_ledger *ledger, struct tg_admin *admin, const char *failure,
		       tg_time now)
{
	const struct tg_admin_record *stored = &admin->stored;

	if (tg_admin_wanted(admin) == TG_OFF && !stored->ordered && !stored->since && !admin->sets)
		tg_budget_refund(&ledger->budget, admin->wanted_at);
	put_in_use(ledger, admin, now);
	admin->failure = failure;
}

static void begin_disable(struct tg_ledger *ledger, struct tg_admin *admin, uint8_t near,
			  const char *reason, bool ordered, tg_time now)
{
	struct tg_admin_record *stored = &admin->stored;
	const bool in_use = tg_cable_is_in_use(admin->cable) || tg_admin_is_reading(admin);

	if (in_use && now >= stored->probation_until)
		stored->relapses = 0;
	/* Once a Set may have gone to one end, only that end can say what came of it. */
	if (in_use || tg_admin_seen(admin) == TG_IN_USE)
		stored->side = near;
	stored->recabled = stored->forced = stored->unexplained = false;
	tg_text_clean(stored->reason, sizeof(stored->reason), reason);
	tg_admin_want(ledger, admin, TG_ON_DISABLE, ordered, now);
	each_meter(ledger, admin->cable, tg_policy_unhold);
	if (admin->cable->health)
		admin->cable->health->hold = TG_HOLD_NONE;
}

/* Asks routing if it has yet to. Its answer has the policy consider the link again. */
static bool is_checked(struct tg_ledger *ledger, struct tg_admin *admin)
{
	if (admin->routes.check == TG_CHECKED)
		return true;
	admin->routes.check = TG_CHECK_WANTED;
	tg_ledger_touch(ledger, admin->cable);
	return false;
}

enum tg_hold tg_admin_disable(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side,
			      const char *reason, bool ordered, tg_time now)
{
	uint8_t near = side;
	const enum tg_hold hold =
		tg_guards_check(ledger, cable, ordered ? TG_BY_OPERATOR : TG_BY_POLICY, now, &near);
	struct tg_admin *admin;

	if (hold && (ordered || !tg_hold_is_dry_run(hold)))
		return hold;
	admin = tg_ledger_get_admin(ledger, cable, side, TG_MOST_ADMINS);
	if (!admin)
		return TG_HOLD_NO_ROOM;
	admin->subject = side;
	if (!ordered && tg_cable_joins_switches(cable)) {
		if (!is_checked(ledger, admin))
			return TG_HOLD_NONE;
		if (admin->routes.objection)
			return admin->routes.objection;
	}
	if (!ordered)
		tg_budget_spend(ledger->rules.dry_run ? &ledger->dry_run_budget : &ledger->budget,
				now);
	if (!hold)
		begin_disable(ledger, admin, near, reason, ordered, now);
	return hold;
}

static bool babbles(const struct tg_meter *meter)
{
	return tg_meter_is_noisy(meter) && meter->run > TG_TOLERATED_TRAPS;
}

bool tg_admin_policy_wants_off(const struct tg_ledger *ledger, const struct tg_cable *cable,
			       unsigned int side)
{
	return (ledger->sm.babbling_port_policy && babbles(cable->ends[side].meter)) ||
	       tg_health_disabling_cause(ledger, cable) != TG_CAUSES;
}

bool tg_admin_hold(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side,
		   enum tg_hold hold, tg_time now)
{
	struct tg_meter *meter = cable->ends[side].meter;
	struct tg_health *health = cable->health;
	bool news;

	if (babbles(meter)) {
		news = tg_policy_hold(ledger, meter, hold);
	} else if (tg_health_disabling_cause(ledger, cable) != TG_CAUSES) {
		news = health->hold != hold;
		health->hold = hold;
		health->guards_due = tg_after(now, TG_GUARDS_GAP);
		tg_health_changed(ledger, health, now);
	} else {
		return false;
	}
	if (news)
		tg_ledger_say(ledger, TG_EVENT_HELD, cable, side, now, "not disabled: %s",
			      tg_hold_text(hold));
	return true;
}

void tg_admin_consider(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side,
		       tg_time now)
{
	const enum tg_cause cause = tg_health_disabling_cause(ledger, cable);
	enum tg_hold hold = tg_guards_mode(ledger, TG_BY_POLICY);
	char reason[2 * TG_REASON_SIZE] = "over " G_STRINGIFY(TG_TOLERATED_TRAPS) " traps in a run";

	/* The other end may have been first. */
	if (!tg_cable_is_in_use(cable))
		return;
	if (!babbles(cable->ends[side].meter) && cause != TG_CAUSES)
		g_snprintf(reason, sizeof(reason), "%s: %s", tg_cause_name(cause),
			   cable->health->conditions[cause].evidence);
	if (!hold || !cable->admin || !tg_guards_would_disable(cable->admin))
		hold = tg_admin_disable(ledger, cable, side, reason, false, now);
	if (hold)
		tg_admin_hold(ledger, cable, side, hold, now);
}

tg_time tg_admin_release_at(const struct tg_ledger *ledger, const struct tg_admin *admin)
{
	const struct tg_admin_record *stored = &admin->stored;
	const struct tg_meter *meter = admin->cable->ends[admin->subject].meter;
	tg_time delay = ledger->rules.auto_release;

	if (!delay || ledger->rules.observe || tg_admin_wanted(admin) != TG_OFF ||
	    tg_admin_seen(admin) == TG_UNKNOWN || stored->ordered || !stored->since)
		return TG_NEVER;
	for (unsigned int i = 0; i < stored->relapses; i++)
		delay = tg_after(delay, delay);
	return tg_after(tg_later(stored->since, meter ? meter->last : 0), delay);
}

bool tg_admin_is_stored(const struct tg_admin *admin, tg_time now)
{
	const struct tg_admin_record *stored = &admin->stored;

	return admin->cable &&
	       (tg_admin_wanted(admin) == TG_OFF ||
		(tg_admin_seen(admin) != TG_IN_USE && !tg_admin_is_reading(admin)) ||
		stored->drained || stored->proving || stored->avoided ||
		tg_cable_has_lasting_cause(admin->cable) ||
		now < tg_later(stored->muted_until, stored->probation_until));
}

void tg_admin_ask_proof(struct tg_ledger *ledger, struct tg_admin *admin, tg_time check)
{
	const struct tg_cable *cable = admin->cable;

	if (!tg_expected_at_ends(ledger, cable) &&
	    !(cable->ends[0].id.guid && cable->ends[1].id.guid))
		return;
	admin->proof = (struct tg_proof){ 0 };
	admin->stored.check = check;
	tg_admin_change(ledger, admin, TG_ON_PROVE);
}
