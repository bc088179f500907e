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
	if (tg_cable_oper(cable) == TG_OPER_DOWN)
		tg_ledger_say(ledger, TG_EVENT_RECABLED, cable, tg_cable_side(cable, moved->id),
			      now, "\"%s\" port %u is now cabled to \"%s\" port %u", moved->name,
			      moved->id.number, to->name, to->id.number);
	if (admin)
		leave_record_behind(ledger, admin, moved, to, now);
	tg_health_forget(ledger, cable, now);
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
	tg_health_forget(ledger, dropped, now);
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

/* Whether a new link is being found at that port, which an event has yet to tell of. */
static bool has_come_up(const struct tg_ledger *ledger, struct tg_port_id id)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, id);

	return cable && cable->health &&
	       (cable->health->up_untold || cable->health->port_state == TG_PORT_DOWN);
}

static void move(struct tg_ledger *ledger, const struct tg_port *port, const struct tg_port *peer,
		 tg_time now)
{
	part(ledger, port, peer, now);
	part(ledger, peer, port, now);
	join(ledger, port->id, peer->id, now);
}

/* The same, and returns the new cable's administrative record, or NULL without room. */
static struct tg_admin *move_with_record(struct tg_ledger *ledger, const struct tg_port *port,
					 const struct tg_port *peer, tg_time now)
{
	struct tg_cable *cable;
	struct tg_admin *admin;

	move(ledger, port, peer, now);
	tg_ledger_get_cable(ledger, port->id);
	join(ledger, port->id, peer->id, now);
	update(ledger, port);
	update(ledger, peer);
	cable = tg_ledger_find_cable(ledger, port->id);
	admin = tg_ledger_get_admin(ledger, cable, tg_cable_side(cable, port->id), TG_MOST_ADMINS);
	if (admin) {
		tg_admin_new_version(ledger, admin);
		tg_admin_changed(ledger, admin);
	}
	tg_ledger_drop_if_unused(ledger, cable);
	return admin;
}

/* The end of the port's drained cable that `peer` may have replaced, or NULL. */
static const struct tg_end *predecessor_of(const struct tg_ledger *ledger,
					   const struct tg_port *port, const struct tg_port *peer)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, port->id);
	const struct tg_end *old = cable ? &cable->ends[!tg_cable_side(cable, port->id)] : NULL;

	if (!old || !cable->admin || !cable->admin->stored.drained || !old->name ||
	    old->id.guid == peer->id.guid || old->id.number != peer->id.number ||
	    peer->type != TG_NODE_SWITCH)
		return NULL;
	return !*peer->name || !strcmp(peer->name, old->name) ? old : NULL;
}

static bool inherit(struct tg_ledger *ledger, const struct tg_port *port,
		    const struct tg_port *peer, tg_time now)
{
	const struct tg_end *old = predecessor_of(ledger, port, peer);
	struct tg_port_snapshot snapshot;
	struct tg_cable *cable = tg_ledger_find_cable(ledger, port->id);
	struct tg_admin *admin;
	struct tg_note note;

	if (old)
		tg_ledger_look(ledger, old->id, &snapshot);
	if (!old || !*peer->name || snapshot.port.node_guid)
		return false;
	note = cable->admin->stored.drain_note;
	tg_admin_change(ledger, cable->admin, TG_ON_END_DRAIN);
	tg_ledger_say(ledger, TG_EVENT_RECABLED, cable, tg_cable_side(cable, port->id), now,
		      "\"%s\" has been replaced, and the drain goes on", peer->name);
	admin = move_with_record(ledger, port, peer, now);
	if (admin) {
		admin->stored.drain_note = note;
		tg_admin_change(ledger, admin, TG_ON_DRAIN);
	}
	return true;
}

/* A link that is found in place of a released one has to prove itself instead. */
static bool pass_proof_on(struct tg_ledger *ledger, const struct tg_port *port,
			  const struct tg_port *peer, tg_time now)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, port->id);
	struct tg_admin *admin = has_both_ends(cable) ? cable->admin : NULL;
	tg_time check;

	if (!admin || !admin->stored.proving || tg_admin_seen(admin) == TG_OFF)
		return false;
	check = admin->stored.check;
	tg_admin_change(ledger, admin, TG_ON_PROVEN);
	admin = move_with_record(ledger, port, peer, now);
	if (admin)
		tg_admin_ask_proof(ledger, admin, check);
	return true;
}

bool tg_cabling_inherit(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
			tg_time now)
{
	return snapshot->linked && (inherit(ledger, &snapshot->port, &snapshot->peer, now) ||
				    inherit(ledger, &snapshot->peer, &snapshot->port, now));
}

/* Until a sweep has ended, the SM may lack the new switch's name, and still have the old switch. */
static bool may_inherit(const struct tg_ledger *ledger, const struct tg_port *port,
			const struct tg_port *peer)
{
	return ledger->reach && predecessor_of(ledger, port, peer) &&
	       !tg_inventory_node(&ledger->inventory, peer->id.guid);
}

static void follow_move(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
			tg_time now)
{
	const struct tg_port *port = &snapshot->port, *peer = &snapshot->peer;
	const bool up = ledger->reach && snapshot->port_state > TG_PORT_DOWN &&
			(has_come_up(ledger, port->id) || has_come_up(ledger, peer->id));
	struct tg_port_snapshot copy = *snapshot;
	struct tg_cable seen = tg_cable_as_seen(NULL, &copy);

	/* A snapshot from a record has no state, and comes without the lock that looking takes. */
	if (!snapshot->port_state || !tg_cabling_inherit(ledger, snapshot, now)) {
		if (may_inherit(ledger, port, peer) || may_inherit(ledger, peer, port))
			return;
		if (!pass_proof_on(ledger, port, peer, now) &&
		    !pass_proof_on(ledger, peer, port, now))
			move(ledger, port, peer, now);
	}
	/* A health that has outlasted the move tells of it itself. */
	if (up && !has_come_up(ledger, port->id) && !has_come_up(ledger, peer->id))
		tg_ledger_say(ledger, TG_EVENT_UP, &seen, 0, now, TG_UP_TEXT);
}

void tg_cabling_learn(struct tg_ledger *ledger, const struct tg_port_snapshot *snapshot,
		      tg_time now)
{
	const struct tg_port *port = &snapshot->port, *peer = &snapshot->peer;

	if (peer->id.guid && !tg_same_port(port->id, peer->id)) {
		if (tg_cabling_has_moved(ledger, snapshot))
			follow_move(ledger, snapshot, now);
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
