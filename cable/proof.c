// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/proof.h"

#include <inttypes.h>

#include "cable/admin.h"
#include "cable/detect/degraded.h"
#include "cable/expected.h"

#define GRACE (10 * TG_SEC) /* for a sweep, or for a reading */
#define POLL_GAP TG_SEC /* between tries for a reading */

void tg_proof_clear_counters(struct tg_ledger *ledger, const struct tg_cable *cable)
{
	struct tg_known_cable *known = tg_expected_find(ledger, cable);

	for (unsigned int side = 0; known && side < 2; side++) {
		known->ends[side].clear_full = true;
		known->ends[side].high_ber = false;
		memset(known->ends[side].excess, 0, sizeof(known->ends[side].excess));
	}
	if (known && tg_cable_has(cable, TG_CAUSE_ERRORS))
		tg_ledger_poll_now(ledger, known);
}

static void conclude(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	admin->proof = (struct tg_proof){ 0 };
	admin->stored.check = 0;
	admin->kept_until = tg_after(now, TG_OUTCOME_KEPT);
	admin->routes.outcome.settled = false;
	tg_admin_new_version(ledger, admin);
	tg_admin_changed(ledger, admin);
}

static void pass(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	if (admin->stored.check)
		tg_admin_say(ledger, admin, TG_EVENT_CHECKED, now,
			     "no error and no loss of link in %" PRIu64 " s",
			     admin->stored.check / TG_SEC);
	tg_admin_change(ledger, admin, TG_ON_PROVEN);
	if (!tg_ledger_steers(ledger, admin->cable))
		tg_admin_change(ledger, admin, TG_ON_ROUTES_BACK);
	conclude(ledger, admin, now);
}

/* A link that routes cannot be kept off stays on. */
static void fail(struct tg_ledger *ledger, struct tg_admin *admin, const char *what,
		 const char *detail, tg_time now)
{
	const bool drains = tg_ledger_steers(ledger, admin->cable);
	char *reason = admin->stored.reason;

	g_snprintf(reason, sizeof(admin->stored.reason), "%s%s", what, detail);
	tg_admin_change(ledger, admin, drains ? TG_ON_DRAIN : TG_ON_PROVEN);
	tg_admin_change(ledger, admin, TG_ON_ROUTES_BACK);
	admin->failure = reason;
	tg_admin_say(ledger, admin, TG_EVENT_RELEASE_FAILED, now, "%s%s", reason,
		     drains ? "; it stays drained" : "");
	conclude(ledger, admin, now);
}

static void await(struct tg_ledger *ledger, struct tg_admin *admin, tg_time next, tg_time step_ends,
		  tg_time check_left)
{
	admin->proof.until = tg_after(step_ends, check_left);
	tg_ledger_schedule(ledger, admin, tg_earlier(next, step_ends));
}

/* A link that was down before the release has had its time. */
static void await_link(struct tg_ledger *ledger, struct tg_admin *admin,
		       const struct tg_known_cable *known, tg_time now)
{
	const tg_time limit =
		tg_after(admin->proof.step_at,
			 tg_cable_has(admin->cable, TG_CAUSE_DOWN) && !ledger->sm.foreign ?
				 GRACE :
				 tg_later(ledger->rules.down_after, GRACE));

	if (known && known->presence == TG_IDLE && !ledger->sm.sweep_on_trap)
		tg_ledger_require_sweep(ledger, known->read_at);
	/* No trap need tell us that the link is up. */
	if (ledger->sm.foreign && now < limit)
		tg_ledger_require_sweep(ledger, now);
	if (now < limit)
		await(ledger, admin, TG_NEVER, limit, admin->stored.check);
	else
		fail(ledger, admin, "the link ",
		     known && known->presence == TG_PRESENT ? "does not give its width and speed" :
		     known && known->presence == TG_IDLE    ? "has not become Active" :
							      "is down",
		     now);
}

/* Uncorrectable blocks alone are no fault; too many of them are a cause. */
static uint64_t errors_of(const struct tg_known_cable *known)
{
	uint64_t errors = 0;

	for (unsigned int side = 0; side < 2; side++)
		for (enum tg_error_kind kind = 0; kind < TG_ERRORS_UNCORRECTABLE; kind++)
			errors += known->ends[side].tally.totals[kind];
	return errors;
}

/* Whether both ends have been read since that time. If not, they are asked, up to a limit. */
static bool is_read(struct tg_ledger *ledger, struct tg_admin *admin, struct tg_known_cable *known,
		    tg_time since, tg_time now)
{
	struct tg_proof *proof = &admin->proof;

	if (tg_earlier(known->ends[0].tally.last[TG_READ_BY_US].when,
		       known->ends[1].tally.last[TG_READ_BY_US].when) >= since)
		return true;
	if (tg_since(now, since) >= GRACE) {
		fail(ledger, admin, "its error counters cannot be read", "", now);
		return false;
	}
	if (proof->ask_at <= now) {
		tg_ledger_poll_now(ledger, known);
		proof->ask_at = tg_after(now, POLL_GAP);
	}
	await(ledger, admin, proof->ask_at, tg_after(since, GRACE),
	      proof->clean_since ? 0 : admin->stored.check);
	return false;
}

static void check(struct tg_ledger *ledger, struct tg_admin *admin, struct tg_known_cable *known,
		  tg_time now)
{
	struct tg_proof *proof = &admin->proof;
	char count[32];
	tg_time end;

	if (!proof->active_at) {
		proof->active_at = known->changed_at;
		proof->step_at = now;
	}
	if (!proof->clean_since) {
		if (!is_read(ledger, admin, known, proof->step_at, now))
			return;
		proof->clean_since = now;
		proof->errors = errors_of(known);
		proof->ask_at = 0;
	}
	end = tg_after(proof->clean_since, admin->stored.check);
	g_snprintf(count, sizeof(count), "%" PRIu64, errors_of(known) - proof->errors);
	if (errors_of(known) != proof->errors)
		fail(ledger, admin, "errors during its check: ", count, now);
	else if (now < end)
		await(ledger, admin, end, tg_after(end, GRACE), 0);
	else if (is_read(ledger, admin, known, end, now))
		pass(ledger, admin, now);
}

/* Those from before the release have ended with it. */
static const char *new_cause(const struct tg_cable *cable)
{
	for (enum tg_cause cause = TG_CAUSE_TRAPS; cause <= TG_CAUSE_ERRORS; cause++)
		if (tg_cable_has(cable, cause))
			return cable->health->conditions[cause].evidence;
	return NULL;
}

void tg_proof_follow(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now)
{
	const struct tg_cable *cable = admin->cable;
	struct tg_known_cable *known =
		ledger->judging.compared ? tg_expected_at_ends(ledger, cable) : NULL;
	struct tg_proof *proof = &admin->proof;
	char evidence[TG_EVIDENCE_SIZE];

	proof->step_at = ledger->judging.compared && proof->step_at ? proof->step_at : now;
	/* That cause may be from before a repair, until a sweep has found the link again. */
	if (known && known->presence == TG_MOVED && tg_cable_has(cable, TG_CAUSE_MISWIRED))
		fail(ledger, admin,
		     "it is miswired: ", cable->health->conditions[TG_CAUSE_MISWIRED].evidence,
		     now);
	else if (known && known->presence == TG_MOVED &&
		 !known->ends[tg_known_side(known, tg_admin_target(admin)->id)].found.guid)
		fail(ledger, admin, "it is miswired: ", "it leads to another port than expected",
		     now);
	else if (proof->active_at && (!known || known->changed_at != proof->active_at))
		fail(ledger, admin, "the link was lost during its check", "", now);
	else if (!known || !known->training.width)
		await_link(ledger, admin, known, now);
	else if (tg_degraded_find(ledger, known, evidence))
		fail(ledger, admin, "it is degraded: ", evidence, now);
	else if (!admin->stored.check)
		pass(ledger, admin, now);
	else if (new_cause(cable))
		fail(ledger, admin, "its check has found ", new_cause(cable), now);
	else
		check(ledger, admin, known, now);
}
