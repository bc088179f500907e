// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/pursuit.h"

#include <glib.h>

#include "cable/detours.h"
#include "cable/policy.h"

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

static bool is_stored(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	const tg_time limit = tg_after(watch->wanted_at, TG_STORE_PATIENCE);

	if (watch->revision <= ledger->stored || limit <= now)
		return true;
	tg_ledger_schedule(ledger, watch, limit);
	return false;
}

static void count_attempt(struct tg_watch *watch, tg_time now)
{
	watch->retry_at = tg_after(now, FIRST_RETRY << MIN(watch->attempts, RETRY_DOUBLINGS));
	watch->attempts += watch->attempts < UINT8_MAX;
}

static void clear_attempts(struct tg_watch *watch)
{
	watch->attempts = watch->sets = 0;
	watch->retry_at = 0;
	watch->failure = NULL;
}

/* A port may answer a Set before it has done it, so it is read: soon, then ever more rarely. */
static void check_again(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	const tg_time check_at = tg_after(now, tg_later(tg_since(now, watch->set_at), FIRST_CHECK));

	tg_ledger_schedule(ledger, watch,
			   now < watch->retry_at ? tg_earlier(check_at, watch->retry_at) :
						   check_at);
}

static bool is_too_soon(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	if (!watch->sets || watch->retry_at <= now)
		return false;
	check_again(ledger, watch, now);
	return true;
}

static void announce_disable(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	const struct tg_end *target = tg_watch_target(watch);

	if (!watch->announced)
		tg_watch_say(ledger, watch, TG_EVENT_DISABLING, now,
			     "%s; switching off \"%s\" port %u", watch->service.reason,
			     target->name ?: "", target->id.number);
	watch->announced = true;
}

/* Ever more rarely. */
static void announce_attempt(struct tg_ledger *ledger, struct tg_watch *watch, const char *trouble,
			     tg_time now)
{
	announce_disable(ledger, watch, now);
	if (watch->attempts > 1 && !(watch->attempts & (watch->attempts - 1)))
		tg_watch_say(ledger, watch, TG_EVENT_DISABLE_FAILED, now, "%s; attempt %u", trouble,
			     watch->attempts);
}

static void give_up(struct tg_ledger *ledger, struct tg_watch *watch, const char *why, tg_time now)
{
	tg_watch_say(ledger, watch, TG_EVENT_DISABLE_FAILED, now, "not disabled: %s", why);
	tg_service_withdraw(ledger, watch, why, now);
}

/* For a link that is seen on. One that has been off is never given up for lack of answers. */
static bool is_given_up(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	const struct tg_service *service = &watch->service;
	const bool babbling =
		!service->ordered && tg_service_is_condemned(ledger, watch->cable, watch->subject);

	if (!service->ordered && !ledger->rules.babbling_port_policy)
		give_up(ledger, watch, "babbling_port_policy is FALSE", now);
	else if (!service->since && !babbling && watch->attempts >= MOST_ATTEMPTS)
		give_up(ledger, watch, "the port has not confirmed it", now);
	return service->wanted != TG_OFF;
}

/* A link that has been off stays wanted off, for when the guard lets go. */
static void hold_link(struct tg_ledger *ledger, struct tg_watch *watch, enum tg_hold hold,
		      tg_time now)
{
	if (watch->service.since) {
		if (hold != watch->hold)
			tg_watch_say(ledger, watch, TG_EVENT_HELD, now, "not disabled again: %s",
				     tg_hold_text(hold));
		watch->hold = hold;
		watch->held = true;
		watch->failure = tg_hold_text(hold);
		ledger->spanned = false;
		ledger->wishes += watch->routes.cleared;
		watch->routes.cleared = false;
		tg_ledger_schedule(ledger, watch, tg_after(now, TG_GUARDS_GAP));
	} else if (!watch->service.ordered &&
		   tg_service_hold(ledger, watch->cable, watch->subject, hold, now)) {
		tg_service_withdraw(ledger, watch, NULL, now);
	} else {
		give_up(ledger, watch, tg_hold_text(hold), now);
	}
}

static bool guards_allow(struct tg_ledger *ledger, struct tg_watch *watch, bool link_up,
			 tg_time now)
{
	const struct tg_service *service = &watch->service;
	uint8_t side = watch->subject;
	enum tg_hold hold =
		tg_guards_check(ledger, watch->cable,
				service->ordered ? TG_BY_OPERATOR : TG_BY_POLICY_AGAIN, now, &side);

	/* A port with no link may be switched off, but not one whose peer is unknown. */
	if (!hold && link_up && !watch->cable->ends[!service->side].type)
		hold = TG_HOLD_UNKNOWN_PEER;
	hold = hold ?: watch->routes.verdict;
	if (hold)
		hold_link(ledger, watch, hold, now);
	return !hold;
}

static void confirm_off(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	struct tg_service *service = &watch->service;
	const struct tg_end *target = tg_watch_target(watch);

	if (watch->surveying) {
		g_strlcpy(service->reason, "found disabled, and no record explains it",
			  sizeof(service->reason));
		service->wanted = TG_OFF;
		service->ordered = service->unexplained = true;
		watch->subject = service->side;
		tg_service_reset_runs(ledger, watch->cable, now);
		tg_ledger_stamp(ledger, watch);
		tg_watch_say(ledger, watch, TG_EVENT_FOUND, now,
			     "the port is disabled, and no record explains it");
	} else if (watch->unread) {
		g_strlcpy(service->reason, "found disabled", sizeof(service->reason));
		service->ordered = true;
		watch->finding = "enabling the link";
	} else {
		tg_watch_say(ledger, watch, TG_EVENT_DISABLED, now,
			     "the link is off at \"%s\" port %u", target->name ?: "",
			     target->id.number);
		ledger->wants_sweep = true;
		if (service->wanted == TG_OFF)
			watch->finding = "the link is disabled";
	}
	service->seen = TG_OFF;
	service->since = service->since ?: now;
	watch->unread = 0;
	watch->hold = TG_HOLD_NONE;
	watch->held = watch->announced = watch->surveying = false;
	clear_attempts(watch);
	tg_service_changed(ledger, watch);
}

static void poll_later(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	const tg_time pause = watch->service.unexplained ?
				      POLL_UNEXPLAINED :
				      tg_later(POLL_EVERY, ledger->watches.used * POLL_GAP);

	tg_ledger_schedule(ledger, watch,
			   tg_earlier(tg_later(tg_after(now, pause), watch->retry_at),
				      tg_service_release_at(ledger, watch)));
}

static bool may_enable(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	if (tg_guards_mode(ledger, TG_BY_OPERATOR)) {
		poll_later(ledger, watch, now);
		return false;
	}
	if (is_too_soon(ledger, watch, now))
		return false;
	if (watch->sets < MOST_ATTEMPTS)
		return is_stored(ledger, watch, now);
	/* From here on it takes an operator. */
	tg_service_want(ledger, watch, TG_OFF, true, now);
	watch->failure = "the link is still off";
	tg_watch_say(ledger, watch, TG_EVENT_RELEASE_FAILED, now, "%s", watch->failure);
	return false;
}

static bool found_off(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	struct tg_service *service = &watch->service;

	if (!watch->outdated) {
		ledger->revision += service->reset || service->inherited;
		service->reset = service->inherited = watch->insisted = false;
	}
	if (service->seen != TG_OFF)
		confirm_off(ledger, watch, now);
	if (service->wanted == TG_IN_USE)
		return may_enable(ledger, watch, now);
	watch->attempts = 0;
	watch->retry_at = 0;
	poll_later(ledger, watch, now);
	return false;
}

/* `ends_on` more ends are known not to be disabled. */
static void search_on(struct tg_ledger *ledger, struct tg_watch *watch, unsigned int ends_on,
		      tg_time now)
{
	const bool training = watch->enabled_at && tg_since(now, watch->enabled_at) < TRAINING_TIME;
	const char *finding = watch->finding ?: "the link is not disabled; its run starts afresh";
	const char *failure = NULL;

	watch->ends_on += ends_on;
	if (--watch->unread) {
		watch->service.side = !watch->service.side;
		tg_ledger_schedule(ledger, watch, 0);
		return;
	}
	if (watch->ends_on < 2 && !training && !watch->surveying) {
		failure = watch->ends_on ? "the link is down, and not disabled at the end that "
					   "answers; its other end cannot be reached" :
					   "neither end of the link can be reached";
		tg_watch_say(ledger, watch, TG_EVENT_RELEASE_FAILED, now, "%s", failure);
	}
	tg_service_withdraw(ledger, watch, failure, now);
	watch->finding = finding;
}

static void confirm_on(struct tg_ledger *ledger, struct tg_watch *watch, const char *detail,
		       tg_time now)
{
	struct tg_service *service = &watch->service;
	const bool ours = service->wanted == TG_IN_USE, ordered = service->ordered;
	const unsigned int far = !service->side;

	service->relapses = ours && !ordered ? MIN(service->relapses + 1, UINT8_MAX) : 0;
	service->probation_until = service->relapses ? tg_after(now, PROBATION) : 0;
	watch->enabled_at = ours ? now : 0;
	tg_service_close(ledger, watch, now);
	tg_watch_say(ledger, watch, TG_EVENT_ENABLED, now, "%s", detail);
	/* Somebody may have disabled the other end as well. */
	if (ours && ordered && watch->cable->ends[far].type == TG_NODE_SWITCH)
		tg_service_search(ledger, watch, far, 1);
	watch->finding = "the link is enabled";
}

/*
 * After a reset or a restart, OpenSM gets time to bring up the other links, which the guards need.
 * The end of its sweep cuts the wait short.
 */
static void await_sweep(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	tg_ledger_schedule(ledger, watch, ledger->settled ? 0 : tg_after(now, POLL_EVERY));
}

static void disable_again(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	struct tg_service *service = &watch->service;
	const bool insisted = watch->insisted;

	if (insisted) {
		tg_watch_say(ledger, watch, TG_EVENT_ENABLED, now,
			     "the link was on again; disabling it");
		watch->finding = "disabling the link";
		service->since = 0;
		service->recabled = false;
	} else {
		tg_watch_say(ledger, watch, TG_EVENT_RESET, now,
			     "\"%s\" was reset, which enabled the link; it is to be disabled again",
			     tg_watch_target(watch)->name ?: "");
	}
	service->seen = TG_IN_USE;
	service->reset = watch->insisted = watch->announced = watch->routes.judged = false;
	clear_attempts(watch);
	tg_service_reset_runs(ledger, watch->cable, now);
	tg_service_changed(ledger, watch);
	if (!insisted)
		await_sweep(ledger, watch, now);
}

/* Routing cuts the wait short. A switch that it cannot reach counts as the port's own silence. */
static void await_routing(struct tg_ledger *ledger, struct tg_watch *watch,
			  const struct tg_outcome *outcome, tg_time now)
{
	if (outcome && outcome->obstacle == TG_OBSTACLE_SILENCE && watch->retry_at <= now) {
		count_attempt(watch, now);
		if (watch->attempts >= WORRYING_ATTEMPTS)
			watch->failure = tg_obstacle_text(outcome->obstacle);
	}
	tg_ledger_schedule(ledger, watch, tg_after(now, POLL_EVERY));
}

/* Whether the engine can do without the link, and its traffic has left if that is possible. */
static bool is_drained(struct tg_ledger *ledger, struct tg_watch *watch, bool link_up, tg_time now)
{
	const struct tg_outcome *outcome = tg_detours_outcome(ledger, watch);
	const bool judged = watch->routes.judged, forced = watch->service.forced;

	if (!tg_cable_joins_switches(watch->cable) || (judged && !link_up) ||
	    (judged && forced && outcome && outcome->obstacle == TG_OBSTACLE_SILENCE))
		return true;
	if (!judged || !outcome || !outcome->settled) {
		await_routing(ledger, watch, outcome, now);
		return false;
	}
	if ((outcome->clear && !outcome->groups) || outcome->obstacle == TG_OBSTACLE_ENGINE ||
	    forced)
		return true;
	watch->routes.verdict = TG_HOLD_UNDRAINED;
	hold_link(ledger, watch, TG_HOLD_UNDRAINED, now);
	return false;
}

static bool may_disable(struct tg_ledger *ledger, struct tg_watch *watch, bool link_up, tg_time now)
{
	const bool restored =
		watch->service.seen == TG_UNKNOWN && !watch->wanted_at && !watch->sets;

	watch->service.seen = TG_IN_USE;
	watch->service.reset = false;
	if (restored) {
		await_sweep(ledger, watch, now);
		return false;
	}
	return !is_too_soon(ledger, watch, now) && !is_given_up(ledger, watch, now) &&
	       guards_allow(ledger, watch, link_up, now) &&
	       is_drained(ledger, watch, link_up, now) && is_stored(ledger, watch, now);
}

static bool found_on(struct tg_ledger *ledger, struct tg_watch *watch, bool link_up, tg_time now)
{
	const struct tg_service *service = &watch->service;

	if (watch->unread)
		search_on(ledger, watch, link_up ? 2 : 1, now);
	else if (service->seen == TG_UNKNOWN && watch->set_at &&
		 tg_since(now, watch->set_at) < FIRST_RETRY)
		check_again(ledger, watch, now);
	else if (tg_cable_is_in_use(watch->cable))
		tg_ledger_schedule(ledger, watch, 0);
	else if (service->wanted == TG_IN_USE)
		confirm_on(ledger, watch, "the link is on again", now);
	else if (service->recabled && !watch->insisted)
		confirm_on(ledger, watch,
			   "the port is on, and the cable that was disabled has gone", now);
	else if (service->inherited && service->seen != TG_OFF)
		give_up(ledger, watch, "another SM has been master since, and the link is on", now);
	else if (service->seen != TG_OFF)
		return may_disable(ledger, watch, link_up, now);
	else if ((service->reset && !service->inherited && !service->unexplained) ||
		 watch->insisted)
		disable_again(ledger, watch, now);
	else
		confirm_on(ledger, watch, "somebody has enabled the link", now);
	return false;
}

bool tg_pursuit_read(struct tg_ledger *ledger, struct tg_watch *watch,
		     const struct tg_port_info *info, tg_time now)
{
	return tg_port_info_is_disabled(info) ?
		       found_off(ledger, watch, now) :
		       found_on(ledger, watch, tg_port_info_is_up(info), now);
}

void tg_pursuit_setting(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	if (watch->revision > ledger->stored && !watch->sets)
		tg_watch_say(ledger, watch, TG_EVENT_ERROR, now,
			     "state_file is not written yet, so a restart may lose this change");
	count_attempt(watch, now);
	watch->sets += watch->sets < UINT8_MAX;
	watch->set_at = now;
	if (watch->service.wanted == TG_IN_USE)
		return;
	watch->service.seen = TG_UNKNOWN;
	announce_attempt(ledger, watch, "the link is still on", now);
}

void tg_pursuit_set(struct tg_ledger *ledger, struct tg_watch *watch,
		    const struct tg_port_info *answer, tg_time now)
{
	const bool done =
		answer && tg_port_info_is_disabled(answer) == (watch->service.seen != TG_OFF);

	if (!done)
		check_again(ledger, watch, now);
	else if (tg_pursuit_read(ledger, watch, answer, now))
		tg_ledger_schedule(ledger, watch, 0);
}

/*
 * Its switch has gone and its cable ends elsewhere, so the switch was replaced. The record stays
 * for a while, unlisted, in case the old switch returns with that port still off.
 */
static void follow_replaced(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	struct tg_service *service = &watch->service;

	if (service->seen == TG_OFF || !service->since) {
		tg_watch_say(ledger, watch, TG_EVENT_CLOSED, now,
			     "the switch has left the subnet, and its cable ends elsewhere");
		service->seen = TG_UNKNOWN;
		service->since = now;
		tg_service_reset_runs(ledger, watch->cable, now);
		tg_service_changed(ledger, watch);
	}
	if (tg_since(now, service->since) >= CLOSED_KEPT)
		tg_service_close(ledger, watch, now);
}

static void note_silence(struct tg_ledger *ledger, struct tg_watch *watch, bool gone, tg_time now)
{
	const char *trouble = gone ? tg_hold_text(TG_HOLD_GONE) : "the port cannot be reached";

	if (gone || watch->attempts >= WORRYING_ATTEMPTS)
		watch->failure = trouble;
	if (watch->service.wanted == TG_OFF) {
		announce_attempt(ledger, watch, trouble, now);
		if (watch->service.seen == TG_IN_USE)
			is_given_up(ledger, watch, now);
	} else if (watch->failure && !watch->announced) {
		tg_watch_say(ledger, watch, TG_EVENT_RELEASE_FAILED, now,
			     "%s; it will be enabled when it answers", trouble);
		watch->announced = true;
	}
}

void tg_pursuit_unanswered(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	const struct tg_service *service = &watch->service;
	const bool gone = !tg_graph_has(ledger->graph, tg_watch_target(watch)->id.guid);
	const bool counts = watch->retry_at <= now;

	if (watch->unread) {
		search_on(ledger, watch, 0, now);
		return;
	}
	if (gone && service->unexplained && service->wanted == TG_OFF) {
		tg_service_close(ledger, watch, now);
		tg_watch_say(ledger, watch, TG_EVENT_CLOSED, now, "the switch has left the subnet");
		return;
	}
	if (counts)
		count_attempt(watch, now);
	if (gone && service->recabled && service->seen != TG_IN_USE)
		follow_replaced(ledger, watch, now);
	else if (counts && service->wanted != service->seen)
		note_silence(ledger, watch, gone, now);

	if (service->wanted == TG_OFF && service->seen == TG_OFF)
		poll_later(ledger, watch, now);
	else
		tg_ledger_schedule(ledger, watch, watch->retry_at);
}

/* For a cable in use: its watch goes when nothing in it matters any more. */
static void retire(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	const struct tg_service *service = &watch->service;
	const tg_time until = tg_later(tg_later(service->muted_until, service->probation_until),
				       tg_guards_is_rehearsed(watch) ? tg_after(now, TG_NOISY_GAP) :
								       watch->kept_until);
	struct tg_cable *cable = watch->cable;

	if (now < until || service->drained || tg_detours_concern(ledger, watch)) {
		tg_ledger_schedule(ledger, watch, now < until ? until : TG_NEVER);
		return;
	}
	tg_ledger_unwatch(ledger, watch);
	tg_ledger_tidy(ledger, cable);
}

/* For a link that is on and wanted off: whether to go on with it. */
static bool is_still_wanted(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	if (watch->service.recabled) {
		give_up(ledger, watch, "the cable ends elsewhere now", now);
		return false;
	}
	if (!watch->held)
		return true;
	if (is_given_up(ledger, watch, now) || !guards_allow(ledger, watch, false, now))
		return false;
	watch->held = watch->routes.judged = ledger->spanned = false;
	ledger->wishes++;
	watch->failure = NULL;
	return true;
}

bool tg_pursuit_attend(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	const struct tg_service *service = &watch->service;

	if (tg_cable_is_in_use(watch->cable)) {
		retire(ledger, watch, now);
		return false;
	}
	if (tg_is_due(tg_service_release_at(ledger, watch), now)) {
		tg_watch_say(ledger, watch, TG_EVENT_RELEASE, now,
			     "auto_release: it has been quiet long enough");
		tg_service_want(ledger, watch, TG_IN_USE, false, now);
	}
	if (tg_cable_is_in_use(watch->cable)) {
		tg_service_close(ledger, watch, now);
		return false;
	}
	if (service->seen == TG_IN_USE && !is_still_wanted(ledger, watch, now))
		return false;
	return service->wanted == service->seen || is_stored(ledger, watch, now);
}
