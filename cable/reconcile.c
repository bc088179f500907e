// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/reconcile.h"

#include <glib.h>

#include "cable/detours.h"
#include "cable/detect/traps.h"
#include "cable/proof.h"
#include "cable/inventory.h"

/* Only a heavy sweep would show OpenSM a port that was enabled and has no link yet, so we ask. */
#define POLL_EVERY (2 * TG_SEC)
#define POLL_UNEXPLAINED (5 * TG_MINUTE) /* a site may keep all its unused ports disabled */
#define POLL_GAP (20 * TG_MSEC) /* for each link, when there are many */

/* Longer than OpenSM's own retries of one SMP, which take 0.8 s by default. */
#define FIRST_RETRY (2 * TG_SEC)
#define RETRY_DOUBLINGS 5
#define FIRST_CHECK (10 * TG_MSEC)
#define WORRYING_ATTEMPTS 3
#define MOST_ATTEMPTS 5

#define PROBATION (24 * TG_HOUR)
#define TRAINING_TIME TG_MINUTE /* that a link may stay down after we have enabled it */
#define CLOSED_KEPT (30 * 24 * TG_HOUR)

static bool is_stored(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	const tg_time limit = tg_after(admin->wanted_at, TG_STORE_TIMEOUT);

	if (admin->revision <= ledger->stored || limit <= now)
		return true;
	tg_ledger_schedule(ledger, admin, limit);
	return false;
}

static void count_attempt(struct tg_admin *admin, tg_time now)
{
	admin->retry_at = tg_after(now, FIRST_RETRY << MIN(admin->attempts, RETRY_DOUBLINGS));
	admin->attempts += admin->attempts < UINT8_MAX;
}

static void clear_attempts(struct tg_admin *admin)
{
	admin->attempts = admin->sets = 0;
	admin->retry_at = 0;
	admin->failure = NULL;
}

/* A port may answer a Set before it has done it, so it is read: soon, then ever more rarely. */
static void check_again(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	const tg_time check_at = tg_after(now, tg_later(tg_since(now, admin->set_at), FIRST_CHECK));

	tg_ledger_schedule(ledger, admin,
			   now < admin->retry_at ? tg_earlier(check_at, admin->retry_at) :
						   check_at);
}

static bool is_too_soon(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	if (!admin->sets || admin->retry_at <= now)
		return false;
	check_again(ledger, admin, now);
	return true;
}

static void announce_disable(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	const struct tg_end *target = tg_admin_target(admin);

	if (!admin->announced)
		tg_admin_say(ledger, admin, TG_EVENT_DISABLING, now,
			     "%s; switching off \"%s\" port %u", admin->stored.reason,
			     target->name ?: "", target->id.number);
	admin->announced = true;
}

/* Ever more rarely. */
static void announce_attempt(struct tg_ledger *ledger, struct tg_admin *admin, const char *trouble,
			     tg_time now)
{
	announce_disable(ledger, admin, now);
	if (admin->attempts > 1 && !(admin->attempts & (admin->attempts - 1)))
		tg_admin_say(ledger, admin, TG_EVENT_DISABLE_FAILED, now, "%s; attempt %u", trouble,
			     admin->attempts);
}

static void give_up(struct tg_ledger *ledger, struct tg_admin *admin, const char *why, tg_time now)
{
	tg_admin_say(ledger, admin, TG_EVENT_DISABLE_FAILED, now, "not disabled: %s", why);
	tg_admin_withdraw(ledger, admin, why, now);
}

/* For a link that is seen on. One that has been off is never given up for lack of answers. */
static bool is_given_up(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	const struct tg_admin_record *stored = &admin->stored;
	const bool babbling =
		!stored->ordered && tg_admin_policy_wants_off(ledger, admin->cable, admin->subject);

	if (!stored->ordered && !ledger->sm.babbling_port_policy)
		give_up(ledger, admin, "babbling_port_policy is FALSE", now);
	else if (!stored->since && !babbling && admin->attempts >= MOST_ATTEMPTS)
		give_up(ledger, admin, "the port has not confirmed it", now);
	return tg_admin_wanted(admin) != TG_OFF;
}

/* A link that has been off stays wanted off, for when the guard lets go. */
static void hold_link(struct tg_ledger *ledger, struct tg_admin *admin, enum tg_hold hold,
		      tg_time now)
{
	if (admin->stored.since) {
		if (hold != admin->hold)
			tg_admin_say(ledger, admin, TG_EVENT_HELD, now, "not disabled again: %s",
				     tg_hold_text(hold));
		admin->hold = hold;
		admin->failure = tg_hold_text(hold);
		tg_admin_change(ledger, admin, TG_ON_HOLD);
		tg_ledger_schedule(ledger, admin, tg_after(now, TG_GUARDS_GAP));
	} else if (!admin->stored.ordered &&
		   tg_admin_hold(ledger, admin->cable, admin->subject, hold, now)) {
		tg_admin_withdraw(ledger, admin, NULL, now);
	} else {
		give_up(ledger, admin, tg_hold_text(hold), now);
	}
}

static bool guards_allow(struct tg_ledger *ledger, struct tg_admin *admin, bool link_up,
			 tg_time now)
{
	const struct tg_admin_record *stored = &admin->stored;
	uint8_t side = admin->subject;
	enum tg_hold hold =
		tg_guards_check(ledger, admin->cable,
				stored->ordered ? TG_BY_OPERATOR : TG_BY_POLICY_AGAIN, now, &side);

	/* A port with no link may be switched off, but not one whose peer is unknown. */
	if (!hold && link_up && !admin->cable->ends[!stored->side].type)
		hold = TG_HOLD_UNKNOWN_PEER;
	hold = hold ?: admin->routes.objection;
	if (hold)
		hold_link(ledger, admin, hold, now);
	return !hold;
}

static void confirm_off(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	struct tg_admin_record *stored = &admin->stored;
	const struct tg_end *target = tg_admin_target(admin);
	struct tg_known_cable *known = tg_expected_find(ledger, admin->cable);

	if (admin->state == TG_ADMIN_CONFIRMING) {
		g_strlcpy(stored->reason, "found disabled, and no record explains it",
			  sizeof(stored->reason));
		stored->ordered = stored->unexplained = true;
		admin->subject = stored->side;
		tg_admin_reset_runs(ledger, admin->cable, now);
		tg_admin_new_version(ledger, admin);
		tg_admin_say(ledger, admin, TG_EVENT_FOUND, now,
			     "the port is disabled, and no record explains it");
	} else if (tg_admin_is_reading(admin)) {
		g_strlcpy(stored->reason, "found disabled", sizeof(stored->reason));
		stored->ordered = true;
		admin->finding = "enabling the link";
	} else {
		tg_admin_say(ledger, admin, TG_EVENT_DISABLED, now,
			     "the link is off at \"%s\" port %u", target->name ?: "",
			     target->id.number);
		ledger->sweep.heavy = true;
		if (tg_admin_wanted(admin) == TG_OFF)
			admin->finding = "the link is disabled";
	}
	tg_expected_note(ledger, known, TG_MISSING, now);
	if (known)
		known->downed_at = 0; /* that loss of link is not the cable's fault */
	tg_admin_change(ledger, admin, TG_ON_READ_OFF);
	stored->since = stored->since ?: now;
	admin->hold = TG_HOLD_NONE;
	admin->announced = false;
	clear_attempts(admin);
	tg_admin_changed(ledger, admin);
}

static void poll_later(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	const tg_time pause = admin->stored.unexplained ?
				      POLL_UNEXPLAINED :
				      tg_later(POLL_EVERY, ledger->admins.used * POLL_GAP);

	tg_ledger_schedule(ledger, admin,
			   tg_earlier(tg_later(tg_after(now, pause), admin->retry_at),
				      tg_admin_release_at(ledger, admin)));
}

static bool may_enable(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	if (tg_guards_mode(ledger, TG_BY_OPERATOR)) {
		poll_later(ledger, admin, now);
		return false;
	}
	if (is_too_soon(ledger, admin, now))
		return false;
	if (admin->sets < MOST_ATTEMPTS)
		return is_stored(ledger, admin, now);
	/* From here on it takes an operator. */
	tg_admin_want(ledger, admin, TG_ON_DISABLE, true, now);
	tg_admin_change(ledger, admin, TG_ON_READ_OFF);
	admin->failure = "the link is still off";
	tg_admin_say(ledger, admin, TG_EVENT_RELEASE_FAILED, now, "%s", admin->failure);
	return false;
}

static bool found_off(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	struct tg_admin_record *stored = &admin->stored;

	if (admin->query != TG_QUERY_OUTDATED) {
		ledger->revision += stored->reset || stored->inherited;
		stored->reset = stored->inherited = false;
	}
	if (tg_admin_seen(admin) != TG_OFF)
		confirm_off(ledger, admin, now);
	else if (admin->query != TG_QUERY_OUTDATED)
		tg_admin_change(ledger, admin, TG_ON_READ_OFF);
	if (tg_admin_wanted(admin) == TG_IN_USE)
		return may_enable(ledger, admin, now);
	admin->attempts = 0;
	admin->retry_at = 0;
	poll_later(ledger, admin, now);
	return false;
}

/* `ends_on` more ends are known not to be disabled. */
static void search_on(struct tg_ledger *ledger, struct tg_admin *admin, unsigned int ends_on,
		      tg_time now)
{
	const bool training = admin->enabled_at && tg_since(now, admin->enabled_at) < TRAINING_TIME;
	const char *finding =
		admin->finding ?: "the link is not disabled; its traps are counted from zero again";
	const char *failure = NULL;

	admin->ends_on += ends_on;
	if (--admin->ends_left) {
		admin->stored.side = !admin->stored.side;
		tg_ledger_schedule(ledger, admin, 0);
		return;
	}
	if (admin->ends_on < 2 && !training && admin->state != TG_ADMIN_CONFIRMING) {
		failure = admin->ends_on ? "the link is down, and not disabled at the end that "
					   "answers; its other end cannot be reached" :
					   "neither end of the link can be reached";
		tg_admin_say(ledger, admin, TG_EVENT_RELEASE_FAILED, now, "%s", failure);
	}
	tg_admin_withdraw(ledger, admin, failure, now);
	admin->finding = finding;
}

static void confirm_on(struct tg_ledger *ledger, struct tg_admin *admin, const char *detail,
		       tg_time now)
{
	struct tg_admin_record *stored = &admin->stored;
	const bool ours = tg_admin_wanted(admin) == TG_IN_USE, ordered = stored->ordered;
	const unsigned int far = !stored->side;

	stored->relapses = ours && !ordered ? MIN(stored->relapses + 1, UINT8_MAX) : 0;
	stored->probation_until = stored->relapses ? tg_after(now, PROBATION) : 0;
	admin->enabled_at = ours ? now : 0;
	tg_admin_close(ledger, admin, now);
	tg_admin_say(ledger, admin, TG_EVENT_ENABLED, now, "%s", detail);
	/* Somebody may have disabled the other end as well. */
	if (ours && ordered && admin->cable->ends[far].type == TG_NODE_SWITCH)
		tg_admin_search(ledger, admin, TG_ON_SEARCH, far, 1);
	admin->finding = "the link is enabled";
}

/*
 * After a reset or a restart, OpenSM gets time to bring up the other links, which the guards need.
 * The end of its sweep cuts the wait short.
 */
static void await_sweep(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	tg_ledger_schedule(ledger, admin, ledger->settled ? 0 : tg_after(now, POLL_EVERY));
}

static void disable_again(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	struct tg_admin_record *stored = &admin->stored;
	const bool ordered_again = admin->state == TG_ADMIN_VERIFYING;

	if (ordered_again) {
		tg_admin_say(ledger, admin, TG_EVENT_ENABLED, now,
			     "the link had been enabled, so it is being disabled again");
		admin->finding = "disabling the link";
		stored->since = 0;
		stored->recabled = false;
	} else {
		tg_admin_say(ledger, admin, TG_EVENT_RESET, now,
			     "\"%s\" was reset, which enabled the link; it is to be disabled again",
			     tg_admin_target(admin)->name ?: "");
	}
	tg_admin_change(ledger, admin, TG_ON_READ_ON);
	stored->reset = admin->announced = false;
	tg_routes_expire_check(&admin->routes);
	clear_attempts(admin);
	tg_admin_reset_runs(ledger, admin->cable, now);
	tg_admin_changed(ledger, admin);
	if (!ordered_again)
		await_sweep(ledger, admin, now);
}

/* Routing cuts the wait short. A switch that it cannot reach counts as the port's own silence. */
static void await_routing(struct tg_ledger *ledger, struct tg_admin *admin,
			  const struct tg_outcome *outcome, tg_time now)
{
	if (outcome && outcome->obstacle == TG_OBSTACLE_SILENCE && admin->retry_at <= now) {
		count_attempt(admin, now);
		if (admin->attempts >= WORRYING_ATTEMPTS)
			admin->failure = tg_obstacle_text(outcome->obstacle);
	}
	tg_ledger_schedule(ledger, admin, tg_after(now, POLL_EVERY));
}

/* Whether the engine can do without the link, and its traffic has left if that is possible. */
static bool is_drained(struct tg_ledger *ledger, struct tg_admin *admin, bool link_up, tg_time now)
{
	const struct tg_outcome *outcome = tg_detours_outcome(ledger, admin);
	const bool checked = admin->routes.check == TG_CHECKED, forced = admin->stored.forced;

	if (!tg_ledger_steers(ledger, admin->cable) || (checked && !link_up) ||
	    (checked && forced && outcome && outcome->obstacle == TG_OBSTACLE_SILENCE))
		return true;
	if (!checked || !outcome || !outcome->settled) {
		await_routing(ledger, admin, outcome, now);
		return false;
	}
	if ((outcome->clear && !outcome->groups) || outcome->obstacle == TG_OBSTACLE_ENGINE ||
	    forced)
		return true;
	admin->routes.objection = TG_HOLD_UNDRAINED;
	hold_link(ledger, admin, TG_HOLD_UNDRAINED, now);
	return false;
}

static bool may_disable(struct tg_ledger *ledger, struct tg_admin *admin, bool link_up, tg_time now)
{
	const bool restored =
		tg_admin_seen(admin) == TG_UNKNOWN && !admin->wanted_at && !admin->sets;

	tg_admin_change(ledger, admin, TG_ON_READ_ON);
	admin->stored.reset = false;
	if (restored) {
		await_sweep(ledger, admin, now);
		return false;
	}
	return !is_too_soon(ledger, admin, now) && !is_given_up(ledger, admin, now) &&
	       guards_allow(ledger, admin, link_up, now) &&
	       is_drained(ledger, admin, link_up, now) && is_stored(ledger, admin, now);
}

static bool found_on(struct tg_ledger *ledger, struct tg_admin *admin, bool link_up, tg_time now)
{
	const struct tg_admin_record *stored = &admin->stored;

	if (tg_admin_is_reading(admin))
		search_on(ledger, admin, link_up ? 2 : 1, now);
	else if (tg_admin_seen(admin) == TG_UNKNOWN && admin->set_at &&
		 tg_since(now, admin->set_at) < FIRST_RETRY)
		check_again(ledger, admin, now);
	else if (tg_cable_is_in_use(admin->cable))
		tg_ledger_schedule(ledger, admin, 0);
	else if (tg_admin_wanted(admin) == TG_IN_USE)
		confirm_on(ledger, admin, "the link is on again", now);
	else if (stored->recabled && admin->state != TG_ADMIN_VERIFYING)
		confirm_on(
			ledger, admin,
			"the port is enabled, and the cable that was disabled is no longer in it",
			now);
	else if (stored->inherited && tg_admin_seen(admin) != TG_OFF)
		give_up(ledger, admin, "the link was enabled while another SM was master", now);
	else if (tg_admin_seen(admin) != TG_OFF)
		return may_disable(ledger, admin, link_up, now);
	else if ((stored->reset && !stored->inherited && !stored->unexplained) ||
		 admin->state == TG_ADMIN_VERIFYING)
		disable_again(ledger, admin, now);
	else
		confirm_on(ledger, admin, "somebody has enabled the link", now);
	return false;
}

bool tg_reconcile_read(struct tg_ledger *ledger, struct tg_admin *admin,
		       const struct tg_port_info *info, tg_time now)
{
	return tg_port_info_is_disabled(info) ?
		       found_off(ledger, admin, now) :
		       found_on(ledger, admin, tg_port_info_is_up(info), now);
}

void tg_reconcile_setting(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	if (admin->revision > ledger->stored && !admin->sets)
		tg_admin_say(ledger, admin, TG_EVENT_ERROR, now,
			     "state_file is not written yet, so a restart may lose this change");
	count_attempt(admin, now);
	admin->sets += admin->sets < UINT8_MAX;
	admin->set_at = now;
	if (tg_admin_wanted(admin) == TG_IN_USE)
		return;
	tg_admin_change(ledger, admin, TG_ON_SET);
	announce_attempt(ledger, admin, "the link is still on", now);
}

void tg_reconcile_set(struct tg_ledger *ledger, struct tg_admin *admin,
		      const struct tg_port_info *answer, tg_time now)
{
	const bool done =
		answer && tg_port_info_is_disabled(answer) == (tg_admin_seen(admin) != TG_OFF);

	if (!done)
		check_again(ledger, admin, now);
	else if (tg_reconcile_read(ledger, admin, answer, now))
		tg_ledger_schedule(ledger, admin, 0);
}

/*
 * Its switch has gone and its cable ends elsewhere, so the switch was replaced. The record stays
 * for a while, unlisted, in case the old switch returns with that port still off.
 */
static void follow_replaced(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	struct tg_admin_record *stored = &admin->stored;

	if (tg_admin_seen(admin) == TG_OFF || !stored->since) {
		tg_admin_say(
			ledger, admin, TG_EVENT_CLOSED, now,
			"the switch has left the subnet, and its cable now leads to another port");
		tg_admin_change(ledger, admin, TG_ON_SWITCH_REPLACED);
		stored->since = now;
		tg_admin_reset_runs(ledger, admin->cable, now);
		tg_admin_changed(ledger, admin);
	}
	if (tg_since(now, stored->since) >= CLOSED_KEPT)
		tg_admin_close(ledger, admin, now);
}

static void note_silence(struct tg_ledger *ledger, struct tg_admin *admin, bool gone, tg_time now)
{
	const char *trouble = gone ? tg_hold_text(TG_HOLD_GONE) : "the port cannot be reached";
	const bool told = admin->failure;

	if (gone || admin->attempts >= WORRYING_ATTEMPTS)
		admin->failure = trouble;
	if (tg_admin_wanted(admin) == TG_OFF) {
		announce_attempt(ledger, admin, trouble, now);
		if (tg_admin_seen(admin) == TG_IN_USE)
			is_given_up(ledger, admin, now);
	} else if (admin->failure && !told) {
		tg_admin_say(ledger, admin, TG_EVENT_RELEASE_FAILED, now,
			     "%s; it will be enabled when it answers", trouble);
	}
}

void tg_reconcile_unanswered(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	const struct tg_admin_record *stored = &admin->stored;
	const bool gone = !tg_reach_has(ledger->reach, tg_admin_target(admin)->id.guid);
	const bool counts = admin->retry_at <= now;

	if (tg_admin_is_reading(admin)) {
		search_on(ledger, admin, 0, now);
		return;
	}
	if (gone && stored->unexplained && tg_admin_wanted(admin) == TG_OFF) {
		tg_admin_close(ledger, admin, now);
		tg_admin_say(ledger, admin, TG_EVENT_CLOSED, now, "the switch has left the subnet");
		return;
	}
	if (counts)
		count_attempt(admin, now);
	if (gone && stored->recabled && tg_admin_seen(admin) != TG_IN_USE)
		follow_replaced(ledger, admin, now);
	else if (counts && tg_admin_wanted(admin) != tg_admin_seen(admin))
		note_silence(ledger, admin, gone, now);

	if (tg_admin_wanted(admin) == TG_OFF && tg_admin_seen(admin) == TG_OFF)
		poll_later(ledger, admin, now);
	else
		tg_ledger_schedule(ledger, admin, admin->retry_at);
}

/* Drops the record of a cable in use, once nothing in it matters any more. */
static void retire(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	const struct tg_admin_record *stored = &admin->stored;
	const tg_time until = tg_later(
		tg_later(stored->muted_until, stored->probation_until),
		tg_guards_would_disable(admin) ? tg_after(now, TG_NOISY_GAP) : admin->kept_until);
	struct tg_cable *cable = admin->cable;

	if (now < until || stored->drained || tg_detours_concern(ledger, admin) ||
	    tg_cable_has_lasting_cause(cable)) {
		tg_ledger_schedule(ledger, admin, now < until ? until : TG_NEVER);
		return;
	}
	tg_ledger_drop_admin(ledger, admin);
	tg_ledger_drop_if_unused(ledger, cable);
}

/* For a link that is on and wanted off: whether to go on with it. */
static bool is_still_wanted(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	if (admin->stored.recabled) {
		give_up(ledger, admin, "the cable has been moved to another port", now);
		return false;
	}
	if (admin->state != TG_ADMIN_HELD)
		return true;
	if (is_given_up(ledger, admin, now) || !guards_allow(ledger, admin, false, now))
		return false;
	tg_admin_change(ledger, admin, TG_ON_DISABLE);
	tg_routes_expire_check(&admin->routes);
	admin->failure = NULL;
	return true;
}

bool tg_reconcile_begin(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	if (tg_cable_is_in_use(admin->cable)) {
		(admin->state == TG_ADMIN_PROVING ? tg_proof_follow : retire)(ledger, admin, now);
		return false;
	}
	if (tg_is_due(tg_admin_release_at(ledger, admin), now)) {
		tg_admin_say(ledger, admin, TG_EVENT_RELEASE, now,
			     "auto_release: it has been quiet long enough");
		tg_admin_want(ledger, admin, TG_ON_RELEASE, false, now);
		tg_proof_clear_counters(ledger, admin->cable);
		if (!admin->stored.drained && tg_admin_seen(admin) == TG_OFF)
			tg_admin_ask_proof(ledger, admin, 0);
	}
	if (tg_cable_is_in_use(admin->cable)) {
		tg_admin_close(ledger, admin, now);
		return false;
	}
	if (tg_admin_seen(admin) == TG_IN_USE && !is_still_wanted(ledger, admin, now))
		return false;
	return tg_admin_wanted(admin) == tg_admin_seen(admin) || is_stored(ledger, admin, now);
}
