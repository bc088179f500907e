// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/service.h"

#include <glib.h>

#include "cable/health.h"
#include "cable/policy.h"
#include "trap/text.h"

#define OUTCOME_KEPT TG_MINUTE

static void each_meter(struct tg_ledger *ledger, const struct tg_cable *cable,
		       void (*visit)(struct tg_ledger *ledger, struct tg_meter *meter))
{
	for (unsigned int side = 0; side < 2; side++)
		if (cable->ends[side].meter)
			visit(ledger, cable->ends[side].meter);
}

void tg_service_reset_runs(struct tg_ledger *ledger, const struct tg_cable *cable, tg_time now)
{
	each_meter(ledger, cable, tg_policy_reset);
	tg_health_start_afresh(ledger, cable, now);
}

void tg_service_changed(struct tg_ledger *ledger, struct tg_watch *watch)
{
	ledger->revision++;
	ledger->wishes++;
	/* A host's link is no part of the graph. */
	if (watch->cable->ends[0].type != TG_NODE_HOST &&
	    watch->cable->ends[1].type != TG_NODE_HOST)
		ledger->spanned = false;
	if (watch->service.seen == TG_OFF)
		each_meter(ledger, watch->cable, tg_policy_freeze);
	tg_ledger_schedule(ledger, watch, 0);
}

void tg_service_stored(struct tg_ledger *ledger, uint64_t revision)
{
	if (revision <= ledger->stored)
		return;
	for (uint32_t slot = 0; slot < ledger->watches.high; slot++) {
		struct tg_watch *watch = tg_watch_at(ledger, slot);

		if (watch->revision > ledger->stored && watch->revision <= revision)
			tg_ledger_schedule(ledger, watch, 0);
	}
	ledger->stored = revision;
}

static void start_afresh(struct tg_watch *watch)
{
	watch->attempts = watch->sets = watch->unread = 0;
	watch->hold = TG_HOLD_NONE;
	watch->held = watch->announced = watch->rehearsed = watch->insisted = false;
	watch->surveying = false;
	watch->retry_at = 0;
	watch->finding = watch->failure = NULL;
	watch->outdated = true;
}

void tg_service_want(struct tg_ledger *ledger, struct tg_watch *watch, enum tg_use use,
		     bool ordered, tg_time now)
{
	start_afresh(watch);
	watch->routes.asking = watch->routes.judged = false;
	watch->routes.verdict = TG_HOLD_NONE;
	watch->service.wanted = use;
	watch->service.ordered = ordered;
	watch->service.inherited = false;
	watch->wanted_at = now;
	tg_ledger_stamp(ledger, watch);
	tg_service_changed(ledger, watch);
	watch->revision = ledger->revision;
}

void tg_service_search(struct tg_ledger *ledger, struct tg_watch *watch, unsigned int side,
		       unsigned int ends)
{
	start_afresh(watch);
	watch->service.seen = TG_UNKNOWN;
	watch->service.side = side;
	watch->unread = ends;
	watch->ends_on = 0;
	ledger->spanned = false;
	tg_ledger_schedule(ledger, watch, 0);
}

static void put_in_use(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	const struct tg_service was = watch->service;

	start_afresh(watch);
	watch->service = (struct tg_service){ .side = watch->subject,
					      .relapses = was.relapses,
					      .probation_until = was.probation_until,
					      .muted_until = was.muted_until,
					      .mute_note = was.mute_note,
					      .drained = was.drained,
					      .drain_note = was.drain_note,
					      .avoided = was.avoided,
					      .stamp = was.stamp };
	if (ledger->graph)
		tg_ledger_stamp(ledger, watch);
	/* A hold stands until the next routing, or the policy would keep draining the link. */
	watch->routes.judged &= watch->routes.verdict && !was.ordered;
	watch->routes.cleared = false;
	watch->kept_until = tg_after(now, OUTCOME_KEPT);
	tg_service_changed(ledger, watch);
}

void tg_service_close(struct tg_ledger *ledger, struct tg_watch *watch, tg_time now)
{
	put_in_use(ledger, watch, now);
	tg_service_reset_runs(ledger, watch->cable, now);
}

void tg_service_withdraw(struct tg_ledger *ledger, struct tg_watch *watch, const char *failure,
			 tg_time now)
{
	const struct tg_service *service = &watch->service;

	if (service->wanted == TG_OFF && !service->ordered && !service->since && !watch->sets)
		tg_budget_refund(&ledger->budget, watch->wanted_at);
	put_in_use(ledger, watch, now);
	watch->failure = failure;
}

static void begin_disable(struct tg_ledger *ledger, struct tg_watch *watch, uint8_t near,
			  const char *reason, bool ordered, tg_time now)
{
	struct tg_service *service = &watch->service;

	if (watch->unread)
		service->seen = TG_IN_USE;
	if (tg_cable_is_in_use(watch->cable) && now >= service->probation_until)
		service->relapses = 0;
	/* Once a Set may have gone to one end, only that end can say what came of it. */
	if (service->seen == TG_IN_USE)
		service->side = near;
	service->recabled = service->forced = service->unexplained = false;
	tg_text_clean(service->reason, sizeof(service->reason), reason);
	tg_service_want(ledger, watch, TG_OFF, ordered, now);
	each_meter(ledger, watch->cable, tg_policy_unhold);
	if (watch->cable->health)
		watch->cable->health->hold = TG_HOLD_NONE;
}

/* The answer of routing has the policy consider the link again. */
static bool has_consent(struct tg_ledger *ledger, struct tg_routes *routes)
{
	routes->asking = !routes->judged;
	ledger->wishes += routes->asking;
	return routes->judged && !routes->verdict;
}

enum tg_hold tg_service_disable(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side,
				const char *reason, bool ordered, tg_time now)
{
	uint8_t near = side;
	const enum tg_hold hold =
		tg_guards_check(ledger, cable, ordered ? TG_BY_OPERATOR : TG_BY_POLICY, now, &near);
	struct tg_watch *watch;

	if (hold && (ordered || !tg_hold_is_rehearsal(hold)))
		return hold;
	watch = tg_ledger_watch(ledger, cable, side, TG_MOST_WATCHES);
	if (!watch)
		return TG_HOLD_NO_ROOM;
	watch->subject = side;
	if (!ordered && tg_cable_joins_switches(cable) && !has_consent(ledger, &watch->routes))
		return watch->routes.judged ? watch->routes.verdict : TG_HOLD_NONE;
	if (!ordered)
		tg_budget_spend(tg_guards_budget(ledger), now);
	if (hold)
		watch->rehearsed = true;
	else
		begin_disable(ledger, watch, near, reason, ordered, now);
	return hold;
}

static bool babbles(const struct tg_meter *meter)
{
	return tg_meter_is_noisy(meter) && meter->run > TG_TOLERATED_TRAPS;
}

bool tg_service_is_condemned(const struct tg_ledger *ledger, const struct tg_cable *cable,
			     unsigned int side)
{
	return (ledger->rules.babbling_port_policy && babbles(cable->ends[side].meter)) ||
	       tg_health_condemns(ledger, cable) != TG_CAUSES;
}

bool tg_service_hold(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side,
		     enum tg_hold hold, tg_time now)
{
	struct tg_meter *meter = cable->ends[side].meter;
	struct tg_health *health = cable->health;
	bool news;

	if (babbles(meter)) {
		news = tg_policy_hold(ledger, meter, hold);
	} else if (tg_health_condemns(ledger, cable) != TG_CAUSES) {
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

void tg_service_consider(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side,
			 tg_time now)
{
	const enum tg_cause cause = tg_health_condemns(ledger, cable);
	enum tg_hold hold = tg_guards_mode(ledger, TG_BY_POLICY);
	char reason[2 * TG_REASON_SIZE] = "over " G_STRINGIFY(TG_TOLERATED_TRAPS) " traps in a run";

	/* The other end may have been first. */
	if (!tg_cable_is_in_use(cable))
		return;
	if (!babbles(cable->ends[side].meter) && cause != TG_CAUSES)
		g_snprintf(reason, sizeof(reason), "%s: %s", tg_cause_name(cause),
			   cable->health->conditions[cause].evidence);
	if (!hold || !cable->watch || !tg_guards_is_rehearsed(cable->watch))
		hold = tg_service_disable(ledger, cable, side, reason, false, now);
	if (hold)
		tg_service_hold(ledger, cable, side, hold, now);
}

tg_time tg_service_release_at(const struct tg_ledger *ledger, const struct tg_watch *watch)
{
	const struct tg_service *service = &watch->service;
	const struct tg_meter *meter = watch->cable->ends[watch->subject].meter;
	tg_time delay = ledger->rules.auto_release;

	if (!delay || ledger->rules.observe || service->wanted != TG_OFF ||
	    service->seen == TG_UNKNOWN || service->ordered || !service->since)
		return TG_NEVER;
	for (unsigned int i = 0; i < service->relapses; i++)
		delay = tg_after(delay, delay);
	return tg_after(tg_later(service->since, meter ? meter->last : 0), delay);
}
