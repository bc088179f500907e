// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/cabling.h"

#include "cable/health.h"
#include "cable/policy.h"
#include "cable/service.h"

static void update(struct tg_ledger *ledger, const struct tg_port *port)
{
	struct tg_cable *cable = tg_ledger_find_cable(ledger, port->id);

	if (cable)
		tg_end_update(&cable->ends[tg_cable_side(cable, port->id)], port);
}

static bool has_both_ends(const struct tg_cable *cable)
{
	return cable && cable->ends[0].id.guid && cable->ends[1].id.guid;
}

static void leave_watch_behind(struct tg_ledger *ledger, struct tg_watch *watch,
			       const struct tg_port *moved, const struct tg_port *to, tg_time now)
{
	const bool out_of_use = !tg_cable_is_in_use(watch->cable) && !watch->unread;
	struct tg_service *service = &watch->service;

	if (out_of_use || service->drained)
		tg_ledger_say(ledger, TG_EVENT_RECABLED, watch->cable, service->side, now,
			      "\"%s\" port %u is now cabled to \"%s\" port %u%s", moved->name,
			      moved->id.number, to->name, to->id.number,
			      service->drained ? "; the drain has ended" : "");
	service->recabled |= out_of_use;
	service->drained = service->avoided = false;
	service->drain_note = (struct tg_note){ 0 };
	watch->routes = (struct tg_routes){ 0 };
	service->relapses = 0;
	service->probation_until = 0;
	watch->subject = service->side;
	watch->unread = !!watch->unread;
	watch->rehearsed = false;
	watch->outdated = true;
	if (ledger->graph)
		tg_ledger_stamp(ledger, watch);
}

/* Parts the port from the peer that it had. */
static void part(struct tg_ledger *ledger, const struct tg_port *moved, const struct tg_port *to,
		 tg_time now)
{
	struct tg_cable *cable = tg_ledger_find_cable(ledger, moved->id);
	struct tg_watch *watch;

	if (!has_both_ends(cable))
		return;
	watch = cable->watch;
	if (watch)
		leave_watch_behind(ledger, watch, moved, to, now);
	tg_service_reset_runs(ledger, cable, now);
	if (cable->health)
		tg_health_drop(ledger, cable->health);
	tg_ledger_split(ledger, cable, watch && !watch->service.side);
	if (watch)
		tg_service_changed(ledger, watch);
	tg_ledger_tidy(ledger, cable);
}

/* Ends a watch that has no more than a mute to pass on. */
static bool absorb(struct tg_ledger *ledger, struct tg_watch *into, struct tg_watch *watch)
{
	if (!tg_cable_is_in_use(watch->cable) || watch->probing)
		return false;
	if (watch->service.muted_until > into->service.muted_until) {
		into->service.muted_until = watch->service.muted_until;
		into->service.mute_note = watch->service.mute_note;
	}
	tg_ledger_unwatch(ledger, watch);
	return true;
}

/* Of two cables with one end each. If both may be off they stay apart, until one has answered. */
static void merge(struct tg_ledger *ledger, struct tg_cable *a, struct tg_cable *b, tg_time now)
{
	struct tg_cable *kept, *dropped;

	if (a->watch && b->watch && !absorb(ledger, a->watch, b->watch) &&
	    !absorb(ledger, b->watch, a->watch))
		return;
	kept = b->watch ? b : a;
	dropped = b->watch ? a : b;
	tg_health_start_afresh(ledger, dropped, now);
	if (dropped->health)
		tg_health_drop(ledger, dropped->health);
	tg_ledger_move_end(ledger, dropped, !dropped->ends[0].id.guid, kept);
	tg_ledger_tidy(ledger, dropped);
}

static void join(struct tg_ledger *ledger, struct tg_port_id one, struct tg_port_id other,
		 tg_time now)
{
	struct tg_cable *a = tg_ledger_find_cable(ledger, one);
	struct tg_cable *b = tg_ledger_find_cable(ledger, other);

	if (a == b || has_both_ends(a) || has_both_ends(b))
		return;
	if (a && b)
		merge(ledger, a, b, now);
	else
		tg_ledger_add_end(ledger, a ?: b, a ? other : one);
	a = tg_ledger_find_cable(ledger, one);
	if (has_both_ends(a) && a->watch)
		tg_service_changed(ledger, a->watch);
}

void tg_cabling_learn(struct tg_ledger *ledger, const struct tg_sighting *sighting, tg_time now)
{
	const struct tg_port *port = &sighting->port, *peer = &sighting->peer;

	if (peer->id.guid && !tg_same_port(port->id, peer->id)) {
		if (sighting->linked && tg_ledger_find_cable(ledger, port->id) !=
						tg_ledger_find_cable(ledger, peer->id)) {
			part(ledger, port, peer, now);
			part(ledger, peer, port, now);
		}
		join(ledger, port->id, peer->id, now);
		update(ledger, peer);
	}
	update(ledger, port);
}

struct tg_cable *tg_cabling_track(struct tg_ledger *ledger, const struct tg_sighting *sighting,
				  tg_time now)
{
	tg_cabling_learn(ledger, sighting, now);
	tg_ledger_get_cable(ledger, sighting->port.id);
	tg_cabling_learn(ledger, sighting, now);
	return tg_ledger_find_cable(ledger, sighting->port.id);
}

void tg_cabling_switch_reset(struct tg_ledger *ledger, uint64_t guid)
{
	for (uint32_t slot = 0; slot < ledger->watches.high; slot++) {
		struct tg_watch *watch = tg_watch_at(ledger, slot);

		if (watch->service.wanted == TG_OFF && watch->service.seen != TG_IN_USE &&
		    tg_watch_target(watch)->id.guid == guid) {
			ledger->revision += !watch->service.reset;
			watch->service.reset = watch->outdated = true;
			ledger->settled = false;
		}
	}
}

void tg_cabling_set_graph(struct tg_ledger *ledger, struct tg_graph *graph, bool settled,
			  tg_time now)
{
	if (!ledger->graph) {
		ledger->listening_since = now;
		ledger->took_over = tg_stamps_highest(&ledger->stamps);
	}
	tg_graph_free(ledger->graph);
	ledger->graph = graph;
	ledger->settled = settled;
	ledger->spanned = false;
	for (uint32_t slot = 0; settled && slot < ledger->watches.high; slot++) {
		struct tg_watch *watch = tg_watch_at(ledger, slot);

		if (watch->service.wanted != watch->service.seen || watch->service.reset ||
		    watch->service.recabled || watch->attempts)
			tg_ledger_schedule(ledger, watch, 0);
	}
}

void tg_cabling_disown(struct tg_ledger *ledger, tg_time now)
{
	for (uint32_t slot = 0; slot < ledger->watches.high; slot++) {
		struct tg_watch *watch = tg_watch_at(ledger, slot);

		/* What becomes of the switch from here on is the other master's business. */
		watch->service.reset = false;
		watch->routes = (struct tg_routes){ 0 };
		if (watch->service.wanted != TG_OFF)
			continue;
		watch->service.inherited = watch->outdated = true;
		tg_ledger_schedule(ledger, watch, 0);
		if (watch->service.seen == TG_IN_USE)
			tg_service_withdraw(ledger, watch, "this SM is not the master", now);
	}
	ledger->revision++;
}

void tg_cabling_stand_down(struct tg_ledger *ledger, tg_time now)
{
	tg_cabling_set_graph(ledger, NULL, false, now);
	tg_cabling_disown(ledger, now);
	for (uint32_t slot = 0; slot < ledger->healths.high; slot++) {
		struct tg_health *health = tg_health_at(ledger, slot);

		if (health->cable && tg_cable_is_in_use(health->cable) &&
		    !tg_ledger_passes_on(ledger, health->cable))
			tg_health_start_afresh(ledger, health->cable, now);
		health->phase = TG_PHASE_UNKNOWN;
		health->dead = false;
		health->skipped_at = 0;
	}
	ledger->undiscovered = 0;
	ledger->owes_discovery = false;
}
