// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What the SM's sweeps find: the topology, switches that were reset, and the SM's own role. */
#include <string.h>

#include "cable/admin.h"
#include "cable/cabling.h"
#include "cable/detect/flapping.h"
#include "cable/detect/traps.h"
#include "cable/health.h"

/* Ports that are only found disabled are listed while there are fewer records than this. */
#define MOST_UNEXPLAINED (TG_MOST_ADMINS / 4)

void tg_ledger_observe_reset(struct tg_ledger *ledger, uint64_t guid, tg_time now)
{
	TG_ALL_ADMINS (ledger, admin) {
		if (tg_admin_wanted(admin) != TG_OFF || tg_admin_seen(admin) == TG_IN_USE ||
		    tg_admin_target(admin)->id.guid != guid)
			continue;
		ledger->revision += !admin->stored.reset;
		admin->stored.reset = true;
		tg_admin_outdate_query(admin);
		ledger->settled = false;
	}
	tg_flaps_reset(ledger, guid, now);
}

bool tg_ledger_follow_cabling(struct tg_ledger *ledger, uint32_t *cursor, tg_time now)
{
	const struct tg_admin *admin;

	if (*cursor >= ledger->admins.high)
		return false;
	admin = tg_admin_at(ledger, (*cursor)++);
	for (unsigned int side = 0; side < 2 && admin->cable; side++)
		tg_cabling_look(ledger, admin->cable->ends[side].id, now);
	return true;
}

/* An SM whose port has left the subnet is remembered, as its link may return. */
static void list_other_sms(struct tg_ledger *ledger, const struct tg_topology *topology)
{
	uint64_t known[TG_MOST_SMS] = { 0 };
	unsigned int count = 0;

	for (const struct tg_node *node = topology->nodes;
	     node < topology->nodes + topology->node_count; node++) {
		if (node->has_sm && node->port.id.guid != ledger->rules.sm_guid &&
		    count < TG_MOST_SMS)
			known[count++] = node->port.id.guid;
		for (unsigned int i = 0; i < TG_MOST_SMS && ledger->other_sms[i]; i++)
			if (ledger->other_sms[i] == node->port.id.guid)
				ledger->other_sms[i] = UINT64_MAX;
	}
	for (unsigned int i = 0; i < TG_MOST_SMS && count < TG_MOST_SMS; i++)
		if (ledger->other_sms[i] && ledger->other_sms[i] != UINT64_MAX)
			known[count++] = ledger->other_sms[i];
	memcpy(ledger->other_sms, known, sizeof(known));
}

/* Whatever has waited for the sweep goes on. */
static void end_sweep(struct tg_ledger *ledger, tg_time now)
{
	/* Sooner, a host that has just come back may have yet to say that it is an SM. */
	list_other_sms(ledger, ledger->reach->topology);
	TG_ALL_ADMINS (ledger, admin)
		if (tg_admin_wanted(admin) != tg_admin_seen(admin) || admin->stored.reset ||
		    admin->stored.recabled || admin->attempts)
			tg_ledger_schedule(ledger, admin, 0);
	tg_flaps_swept(ledger, now);
}

bool tg_ledger_set_topology(struct tg_ledger *ledger, struct tg_topology *topology, tg_time now)
{
	struct tg_reach *reach = tg_reach_new(topology);

	/* Without memory the last one will do, as each link is read before it is relied on. */
	if (!reach)
		return false;
	if (!ledger->reach) {
		ledger->listening_since = now;
		ledger->took_over = tg_versions_highest(&ledger->versions);
	}
	tg_reach_free(ledger->reach);
	ledger->reach = reach;
	ledger->unchecked = ledger->cables.high;
	ledger->settled = topology->nodes;
	if (ledger->settled)
		end_sweep(ledger, now);
	if (ledger->policy_reviewed != ledger->sm.babbling_port_policy)
		tg_health_review(ledger, now);
	return true;
}

/*
 * The port may have been disabled by ibportstate, or by an SM whose records were not copied. It is
 * listed and can be released, but raises no alarm and is not kept off.
 */
static void confirm_disabled(struct tg_ledger *ledger, struct tg_port_id id, tg_time now)
{
	struct tg_port_snapshot snapshot;
	struct tg_cable *cable;

	tg_ledger_look(ledger, id, &snapshot);
	if (!snapshot.disabled)
		return;
	cable = tg_cabling_track(ledger, &snapshot, now);
	if (tg_cable_is_in_use(cable) &&
	    tg_ledger_get_admin(ledger, cable, tg_cable_side(cable, id), MOST_UNEXPLAINED))
		tg_admin_search(ledger, cable->admin, TG_ON_FOUND, tg_cable_side(cable, id), 1);
	tg_ledger_drop_if_unused(ledger, cable);
}

/* Such a port is seldom polled, so it is read when a sweep has found it on. */
static void confirm_enabled(struct tg_ledger *ledger, struct tg_admin *admin)
{
	struct tg_port_snapshot snapshot;

	tg_ledger_look(ledger, tg_admin_target(admin)->id, &snapshot);
	if (!snapshot.disabled)
		tg_ledger_schedule(ledger, admin, 0);
}

/* The cursor goes through the channels, and then the administrative records. */
bool tg_ledger_find_disabled(struct tg_ledger *ledger, uint32_t *cursor, tg_time now)
{
	const struct tg_topology *topology = ledger->reach ? ledger->reach->topology : NULL;

	while (topology && *cursor < topology->channel_count) {
		const struct tg_channel *out = &topology->channels[(*cursor)++];

		if (out->disabled) {
			confirm_disabled(ledger,
					 (struct tg_port_id){ topology->switches[out->from].guid,
							      out->port },
					 now);
			return true;
		}
	}
	while (topology && *cursor - topology->channel_count < ledger->admins.high) {
		struct tg_admin *admin = tg_admin_at(ledger, (*cursor)++ - topology->channel_count);

		if (admin->stored.unexplained) {
			confirm_enabled(ledger, admin);
			return true;
		}
	}
	return false;
}

void tg_ledger_mark_inherited(struct tg_ledger *ledger, tg_time now)
{
	TG_ALL_ADMINS (ledger, admin) {
		/* What becomes of the switch from here on is the other master's business. */
		admin->stored.reset = false;
		tg_admin_forget_routes(ledger, admin);
		admin->proof = (struct tg_proof){ 0 };
		if (tg_admin_wanted(admin) != TG_OFF)
			continue;
		admin->stored.inherited = true;
		tg_admin_outdate_query(admin);
		tg_ledger_schedule(ledger, admin, 0);
		if (tg_admin_seen(admin) == TG_IN_USE)
			tg_admin_withdraw(ledger, admin, "this SM is not the master", now);
	}
	ledger->revision++;
}

/* The history is told, or it would count the cable as down for ever. */
static void forget_causes(struct tg_ledger *ledger, const struct tg_health *health, tg_time now)
{
	if (tg_cable_oper(health->cable) == TG_OPER_DOWN)
		tg_ledger_say(ledger, TG_EVENT_CLOSED, health->cable, health->subject, now,
			      "this SM no longer watches the cable");
	tg_health_forget(ledger, health->cable, now);
}

/* If this SM becomes master again, the fabric will have moved on. */
void tg_ledger_stand_down(struct tg_ledger *ledger, tg_time now)
{
	tg_reach_free(ledger->reach);
	ledger->reach = NULL;
	ledger->settled = false;
	ledger->unchecked = 0;
	ledger->judging = (struct tg_judging){ .due = TG_NEVER };
	ledger->poll.round_at = 0;
	tg_ledger_mark_inherited(ledger, now);
	TG_ALL_HEALTHS (ledger, health) {
		if (health->cable && tg_cable_is_in_use(health->cable) &&
		    !tg_ledger_passes_on(ledger, health->cable))
			forget_causes(ledger, health, now);
		health->port_state = TG_PORT_UNKNOWN;
		health->dead = false;
		health->skipped_at = 0;
	}
	for (uint32_t slot = 0; slot < ledger->meters.high; slot++)
		tg_policy_stand_down(ledger, tg_meter_at(ledger, slot));
	ledger->sweep = (struct tg_sweep_request){ 0 };
}

bool tg_ledger_is_master(const struct tg_ledger *ledger)
{
	return ledger->reach;
}
