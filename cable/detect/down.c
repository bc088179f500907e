// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/detect/down.h"

#include "cable/cabling.h"
#include "cable/detect/detector.h"
#include "cable/health.h"
#include "fabric/names.h"
#include "cable/inventory.h"

static void observe_port(struct tg_ledger *ledger, const struct tg_port_reading *reading,
			 const struct tg_port_snapshot *snapshot, G_GNUC_UNUSED tg_time now)
{
	struct tg_known_cable *known = tg_inventory_cable(&ledger->inventory, reading->at);

	if (!known || !reading->port_state)
		return;
	if (reading->port_state != TG_PORT_ACTIVE)
		tg_expected_note(ledger, known,
				 reading->port_state == TG_PORT_DOWN ? TG_MISSING : TG_IDLE,
				 reading->when);
	else if (snapshot->linked &&
		 tg_inventory_cable(&ledger->inventory, snapshot->peer.id) == known)
		tg_expected_note(ledger, known, TG_PRESENT, reading->when);
}

static bool is_held_by(const struct tg_ledger *ledger, const struct tg_known_cable *known,
		       const struct tg_cable *cable)
{
	return cable && ((tg_cable_seen(cable) == TG_OFF && !tg_cable_is_unexplained(cable)) ||
			 (known->presence == TG_IDLE && tg_health_is_damped(ledger, cable)));
}

static bool is_gone(const struct tg_ledger *ledger, const struct tg_known_node *node)
{
	return tg_known_is_switch(node) && !tg_inventory_has_found(&ledger->inventory, node);
}

/* When the first of the host's links that are up came up, or TG_NEVER. */
static tg_time running_since(const struct tg_ledger *ledger, const struct tg_known_node *node)
{
	tg_time since = TG_NEVER;

	for (node = node->host; node; node = node->next_of_host)
		TG_EACH_KNOWN_CABLE (&ledger->inventory, node, other)
			if (other->presence != TG_MISSING &&
			    tg_inventory_has_found(&ledger->inventory, node))
				since = tg_earlier(since, other->changed_at);
	return since;
}

/* A host that has just started gets down_after for its other adapters. */
static bool is_host_off(struct tg_ledger *ledger, const struct tg_known_end *end,
			enum tg_outage was, tg_time now)
{
	tg_time started;

	if (tg_known_is_switch(end->node))
		return false;
	started = tg_after(running_since(ledger, end->node), ledger->rules.down_after);
	if (started == TG_NEVER || started <= now)
		return started == TG_NEVER;
	tg_ledger_judge_at(ledger, started);
	return was != TG_OUTAGE_CABLE;
}

static enum tg_outage outage_of(struct tg_ledger *ledger, const struct tg_known_cable *known,
				const struct tg_cable *cable, tg_time now)
{
	const enum tg_outage was = cable ? tg_cable_outage(cable) : TG_NO_OUTAGE;
	const struct tg_admin *admin = cable ? cable->admin : NULL;

	if (admin && admin->stored.drained && !tg_admin_has_failed_proof(admin))
		return TG_OUTAGE_MAINTENANCE;
	if (is_gone(ledger, known->ends[0].node) || is_gone(ledger, known->ends[1].node))
		return TG_OUTAGE_SWITCH;
	if (known->presence == TG_MISSING && !(cable && tg_cable_is_unexplained(cable)) &&
	    (is_host_off(ledger, &known->ends[0], was, now) ||
	     is_host_off(ledger, &known->ends[1], was, now)))
		return TG_OUTAGE_HOST;
	return TG_OUTAGE_CABLE;
}

static void add_name(char *list, size_t size, const struct tg_port *port)
{
	const size_t length = tg_host_name_length(port) ?: strlen(port->name), used = strlen(list);

	if (g_str_has_suffix(list, "..."))
		return;
	if (used + length + 2 * strlen(", ...") < size)
		g_snprintf(list + used, size - used, "%s%.*s", used ? ", " : "", (int)length,
			   port->name);
	else
		g_strlcat(list, used ? ", ..." : "...", size);
}

void tg_down_describe_switch(const struct tg_ledger *ledger, const struct tg_known_node *node,
			     struct tg_gone_switch *gone)
{
	const struct tg_known_node *hosts[UINT8_MAX] = { 0 };

	*gone = (struct tg_gone_switch){ .port = node->node.port };
	TG_EACH_KNOWN_CABLE (&ledger->inventory, node, known) {
		const struct tg_known_node *peer = known->ends[1].node;
		unsigned int i = 0;

		while (i < gone->hosts && hosts[i] != peer->host)
			i++;
		if (tg_known_is_switch(peer) || i < gone->hosts)
			continue;
		hosts[gone->hosts++] = peer->host;
		add_name(gone->host_names, sizeof(gone->host_names), &peer->node.port);
	}
}

static void announce_gone(struct tg_ledger *ledger, struct tg_known_node *node, bool muted,
			  tg_time now)
{
	static const struct tg_cable none;
	struct tg_gone_switch gone;
	struct tg_event *event;

	if (!is_gone(ledger, node) || node->announced_gone)
		return;
	node->announced_gone = true;
	tg_down_describe_switch(ledger, node, &gone);
	event = tg_ledger_say(ledger, TG_EVENT_GONE, &none, 0, now,
			      "the switch is gone; hosts behind it: %s",
			      gone.hosts ? gone.host_names : "none");
	event->port = gone.port;
	event->muted = muted;
}

static void raise_down(struct tg_ledger *ledger, const struct tg_known_cable *known,
		       struct tg_health *health, enum tg_outage outage, tg_time now)
{
	const enum tg_outage was = tg_cable_outage(health->cable);
	const struct tg_known_node *gone = known->ends[!is_gone(ledger, known->ends[0].node)].node;
	const char *evidence = health->conditions[TG_CAUSE_DOWN].evidence;

	health->outage = outage;
	if (outage == TG_OUTAGE_SWITCH)
		tg_health_raise(ledger, health, TG_CAUSE_DOWN, now, "the switch \"%s\" is gone",
				gone->node.port.name);
	else
		tg_health_raise(ledger, health, TG_CAUSE_DOWN, now, "%s",
				outage == TG_OUTAGE_HOST ?
					"its host has no link, and is probably off" :
				tg_cable_is_unexplained(health->cable) ?
					"somebody has disabled the port" :
				known->presence == TG_IDLE ?
					"the link has trained, and does not become Active" :
				known->spec.planned && !known->spec.width ?
					"the plan has this cable, and there is no link" :
					"the link has not come back");
	if (!was || was == outage)
		return;
	if (was != TG_OUTAGE_MAINTENANCE && outage != TG_OUTAGE_MAINTENANCE)
		tg_ledger_say(ledger, TG_EVENT_DOWN, health->cable, health->subject, now, "%s",
			      evidence);
	tg_health_store(ledger, health);
}

/* When the cable is to be called down, or TG_NEVER. The time in which we hold it does not count. */
static tg_time due_of(struct tg_ledger *ledger, struct tg_known_cable *known, tg_time now)
{
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, known->spec.ends[0]);
	const bool was_held = known->held;

	known->held = is_held_by(ledger, known, cable) ||
		      is_held_by(ledger, known, tg_ledger_find_cable(ledger, known->spec.ends[1]));
	if (known->held)
		return TG_NEVER;
	if (was_held)
		known->changed_at = now;
	return cable && tg_cable_has(cable, TG_CAUSE_DOWN) ?
		       0 :
		       tg_after(known->changed_at, ledger->rules.down_after);
}

static void inspect(struct tg_ledger *ledger, struct tg_known_cable *known, tg_time now)
{
	const struct tg_cable *cable;
	struct tg_port_snapshot snapshot;
	struct tg_health *health;
	enum tg_outage outage;
	tg_time due;

	if (known->presence != TG_MISSING && known->presence != TG_IDLE) {
		known->held = false;
		return;
	}
	snapshot = tg_expected_snapshot(known);
	tg_cabling_inherit(ledger, &snapshot, now);
	due = due_of(ledger, known, now);
	if (now < due) {
		tg_ledger_judge_at(ledger, due);
		return;
	}
	/* Beside a foreign SM nothing tells of a link's return, so it is looked for once more. */
	if (ledger->sm.foreign && ledger->rules.down_after && ledger->judging.swept_at < due) {
		tg_ledger_require_sweep(ledger, due);
		return;
	}
	cable = tg_ledger_find_cable(ledger, known->spec.ends[0]);
	outage = outage_of(ledger, known, cable, now);
	/* Hosts that are off leave room for what is wrong. */
	health = tg_known_health(ledger, known, is_gone(ledger, known->ends[0].node),
				 outage == TG_OUTAGE_HOST ? TG_MOST_HEALTHS / 2 : TG_MOST_HEALTHS,
				 now);
	for (unsigned int side = 0; side < 2 && outage == TG_OUTAGE_SWITCH; side++)
		announce_gone(ledger, known->ends[side].node,
			      cable && tg_cable_is_muted(cable, now), now);
	if (health)
		raise_down(ledger, known, health, outage, now);
}

static void review(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	const struct tg_known_cable *known = tg_expected_find(ledger, health->cable);
	const bool held = known && is_held_by(ledger, known, health->cable);

	if (known && known->presence != TG_PRESENT && known->presence != TG_MOVED && !held)
		return;
	/* The time in which it was down does not count as clean. */
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		if (tg_detectors[cause]->clean_time && cause != TG_CAUSE_REBOOTING)
			health->conditions[cause].last = now;
	tg_health_end(ledger, health, TG_CAUSE_DOWN,
		      known && known->presence == TG_PRESENT ? "the link is Active again" :
		      known && known->presence == TG_IDLE    ? "the link is up again" :
							       NULL,
		      now);
	if (!known || known->presence == TG_MOVED)
		tg_ledger_say(ledger, TG_EVENT_CLOSED, health->cable, health->subject, now,
			      "another cable has taken its place");
}

const struct tg_detector tg_detect_down = { .observe_port = observe_port,
					    .inspect = inspect,
					    .review = review };
