// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/cabling.h"

#include "cable/health.h"
#include "cable/detect/traps.h"
#include "cable/admin.h"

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

static void leave_admin_behind(struct tg_ledger *ledger, struct tg_admin *admin,
			       const struct tg_port *moved, const struct tg_port *to, tg_time now)
{
	const bool out_of_use = !tg_cable_is_in_use(admin->cable) && !admin->unread;
	struct tg_admin_record *stored = &admin->stored;

	if (out_of_use || stored->drained)
		tg_ledger_say(ledger, TG_EVENT_RECABLED, admin->cable, stored->side, now,
			      "\"%s\" port %u is now cabled to \"%s\" port %u%s", moved->name,
			      moved->id.number, to->name, to->id.number,
			      stored->drained ? "; the drain has ended" : "");
	stored->recabled |= out_of_use;
	stored->drained = stored->avoided = false;
	stored->drain_note = (struct tg_note){ 0 };
	admin->routes = (struct tg_routes){ 0 };
	stored->relapses = 0;
	stored->probation_until = 0;
	admin->subject = stored->side;
	admin->unread = !!admin->unread;
	admin->dry_run_disabled = false;
	admin->outdated = true;
	if (ledger->graph)
		tg_ledger_version(ledger, admin);
}

/* Parts the port from the peer that it had. */
static void part(struct tg_ledger *ledger, const struct tg_port *moved, const struct tg_port *to,
		 tg_time now)
{
	struct tg_cable *cable = tg_ledger_find_cable(ledger, moved->id);
	struct tg_admin *admin;

	if (!has_both_ends(cable))
		return;
	admin = cable->admin;
	if (admin)
		leave_admin_behind(ledger, admin, moved, to, now);
	tg_admin_reset_runs(ledger, cable, now);
	if (cable->health)
		tg_health_drop(ledger, cable->health);
	tg_ledger_split(ledger, cable, admin && !admin->stored.side);
	if (admin)
		tg_admin_changed(ledger, admin);
	tg_ledger_tidy(ledger, cable);
}

/* Ends a watch that has no more than a mute to pass on. */
static bool absorb(struct tg_ledger *ledger, struct tg_admin *into, struct tg_admin *admin)
{
	if (!tg_cable_is_in_use(admin->cable) || admin->probing)
		return false;
	if (admin->stored.muted_until > into->stored.muted_until) {
		into->stored.muted_until = admin->stored.muted_until;
		into->stored.mute_note = admin->stored.mute_note;
	}
	tg_ledger_drop_admin(ledger, admin);
	return true;
}

/* Of two cables with one end each. If both may be off they stay apart, until one has answered. */
static void merge(struct tg_ledger *ledger, struct tg_cable *a, struct tg_cable *b, tg_time now)
{
	struct tg_cable *kept, *dropped;

	if (a->admin && b->admin && !absorb(ledger, a->admin, b->admin) &&
	    !absorb(ledger, b->admin, a->admin))
		return;
	kept = b->admin ? b : a;
	dropped = b->admin ? a : b;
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
	if (has_both_ends(a) && a->admin)
		tg_admin_changed(ledger, a->admin);
}

void tg_cabling_learn(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
		      tg_time now)
{
	const struct tg_port *port = &snapshot->port, *peer = &snapshot->peer;

	if (peer->id.guid && !tg_same_port(port->id, peer->id)) {
		if (snapshot->linked && tg_ledger_find_cable(ledger, port->id) !=
						tg_ledger_find_cable(ledger, peer->id)) {
			part(ledger, port, peer, now);
			part(ledger, peer, port, now);
		}
		join(ledger, port->id, peer->id, now);
		update(ledger, peer);
	}
	update(ledger, port);
}

struct tg_cable *tg_cabling_track(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
				  tg_time now)
{
	tg_cabling_learn(ledger, snapshot, now);
	tg_ledger_get_cable(ledger, snapshot->port.id);
	tg_cabling_learn(ledger, snapshot, now);
	return tg_ledger_find_cable(ledger, snapshot->port.id);
}

void tg_cabling_switch_reset(struct tg_ledger *ledger, uint64_t guid)
{
	for (uint32_t slot = 0; slot < ledger->admins.high; slot++) {
		struct tg_admin *admin = tg_admin_at(ledger, slot);

		if (admin->stored.wanted == TG_OFF && admin->stored.seen != TG_IN_USE &&
		    tg_admin_target(admin)->id.guid == guid) {
			ledger->revision += !admin->stored.reset;
			admin->stored.reset = admin->outdated = true;
			ledger->settled = false;
		}
	}
}

void tg_cabling_set_graph(struct tg_ledger *ledger, struct tg_graph *graph, bool settled,
			  tg_time now)
{
	if (!ledger->graph) {
		ledger->listening_since = now;
		ledger->took_over = tg_versions_highest(&ledger->versions);
	}
	tg_graph_free(ledger->graph);
	ledger->graph = graph;
	ledger->settled = settled;
	ledger->spanned = false;
	for (uint32_t slot = 0; settled && slot < ledger->admins.high; slot++) {
		struct tg_admin *admin = tg_admin_at(ledger, slot);

		if (admin->stored.wanted != admin->stored.seen || admin->stored.reset ||
		    admin->stored.recabled || admin->attempts)
			tg_ledger_schedule(ledger, admin, 0);
	}
}

void tg_cabling_disown(struct tg_ledger *ledger, tg_time now)
{
	for (uint32_t slot = 0; slot < ledger->admins.high; slot++) {
		struct tg_admin *admin = tg_admin_at(ledger, slot);

		/* What becomes of the switch from here on is the other master's business. */
		admin->stored.reset = false;
		admin->routes = (struct tg_routes){ 0 };
		if (admin->stored.wanted != TG_OFF)
			continue;
		admin->stored.inherited = admin->outdated = true;
		tg_ledger_schedule(ledger, admin, 0);
		if (admin->stored.seen == TG_IN_USE)
			tg_admin_withdraw(ledger, admin, "this SM is not the master", now);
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
		health->port_state = TG_PORT_UNKNOWN;
		health->dead = false;
		health->skipped_at = 0;
	}
	ledger->undiscovered = 0;
	ledger->owes_discovery = false;
}
