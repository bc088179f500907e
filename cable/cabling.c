// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/cabling.h"

#include "cable/admin.h"
#include "cable/health.h"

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

static void leave_record_behind(struct tg_ledger *ledger, struct tg_admin *admin,
				const struct tg_port *moved, const struct tg_port *to, tg_time now)
{
	const bool out_of_use = !tg_cable_is_in_use(admin->cable) && !admin->ends_left;
	struct tg_admin_record *stored = &admin->stored;

	if (out_of_use || stored->drained)
		tg_ledger_say(ledger, TG_EVENT_RECABLED, admin->cable, stored->side, now,
			      "\"%s\" port %u is now cabled to \"%s\" port %u%s", moved->name,
			      moved->id.number, to->name, to->id.number,
			      stored->drained ? "; the drain has ended" : "");
	stored->recabled |= out_of_use;
	tg_admin_change(ledger, admin, TG_ON_END_DRAIN);
	tg_admin_forget_routes(ledger, admin);
	stored->avoided = false;
	stored->drain_note = (struct tg_note){ 0 };
	stored->relapses = 0;
	stored->probation_until = 0;
	admin->subject = stored->side;
	admin->ends_left = 1;
	tg_admin_outdate_query(admin);
	if (ledger->reach)
		tg_admin_new_version(ledger, admin);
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
		leave_record_behind(ledger, admin, moved, to, now);
	tg_admin_reset_runs(ledger, cable, now);
	if (cable->health)
		tg_health_drop(ledger, cable->health);
	tg_ledger_split(ledger, cable, admin && !admin->stored.side);
	if (admin)
		tg_admin_changed(ledger, admin);
	tg_ledger_drop_if_unused(ledger, cable);
}

/* Drops a record that holds only a mute, and moves the mute to the other record. */
static bool absorb(struct tg_ledger *ledger, struct tg_admin *into, struct tg_admin *admin)
{
	if (!tg_cable_is_in_use(admin->cable) || admin->query)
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
	tg_health_reset(ledger, dropped, now);
	if (dropped->health)
		tg_health_drop(ledger, dropped->health);
	tg_ledger_move_end(ledger, dropped, !dropped->ends[0].id.guid, kept);
	tg_ledger_drop_if_unused(ledger, dropped);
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

bool tg_cabling_has_moved(const struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot)
{
	return snapshot->linked && tg_ledger_find_cable(ledger, snapshot->port.id) !=
					   tg_ledger_find_cable(ledger, snapshot->peer.id);
}

void tg_cabling_learn(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
		      tg_time now)
{
	const struct tg_port *port = &snapshot->port, *peer = &snapshot->peer;

	if (peer->id.guid && !tg_same_port(port->id, peer->id)) {
		if (tg_cabling_has_moved(ledger, snapshot)) {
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

void tg_cabling_look(struct tg_ledger *ledger, struct tg_port_id id, tg_time now)
{
	struct tg_port_snapshot snapshot;

	if (!id.guid)
		return;
	tg_ledger_look(ledger, id, &snapshot);
	tg_cabling_learn(ledger, &snapshot, now);
}
