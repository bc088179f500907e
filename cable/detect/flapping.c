// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/detect/flapping.h"

#include <glib.h>
#include <inttypes.h>

#include "cable/cabling.h"
#include "cable/detect/detector.h"
#include "cable/detours.h"
#include "cable/health.h"
#include "cable/switches.h"

/* Nobody makes a link Active so soon after a change, but an older answer may come that late. */
#define SETTLING TG_SEC
#define SAMPLING_TIME (30 * TG_MSEC) /* for all the neighbors of a dead switch to be read */
#define LONGEST_REBOOT (15 * TG_MINUTE)

static bool is_loss(enum tg_port_state was, enum tg_port_state port_state)
{
	return (port_state == TG_PORT_DOWN && was > TG_PORT_DOWN) ||
	       (port_state == TG_PORT_INIT && was == TG_PORT_ACTIVE);
}

/* Whether the reading shows a change, and so needs a health record. */
static bool is_news(const struct tg_port_reading *reading)
{
	return is_loss(reading->sm_state, reading->port_state) ||
	       (reading->queried && reading->sm_state == TG_PORT_DOWN &&
		reading->port_state > TG_PORT_DOWN);
}

static bool is_our_change(const struct tg_cable *cable, tg_time when)
{
	return cable->admin &&
	       (tg_admin_wanted(cable->admin) == TG_OFF || tg_admin_seen(cable->admin) == TG_OFF ||
		when <= cable->admin->enabled_at);
}

static void mark_lost(struct tg_ledger *ledger, struct tg_health *health)
{
	if (health->dead || !tg_ledger_steers(ledger, health->cable))
		return;
	health->dead = true;
	tg_ledger_get_admin(ledger, health->cable, health->subject, TG_MOST_DETOURS);
	tg_ledger_touch(ledger, health->cable);
}

static void expect_more_losses(struct tg_ledger *ledger, uint64_t guid, tg_time now)
{
	/* Not again at once, so that losses all over the fabric cannot hold up every detour. */
	if (tg_switch_query_neighbors(ledger, guid, now) &&
	    tg_since(now, ledger->more_losses_until) > TG_FAILING_TIME)
		ledger->more_losses_until = tg_after(now, SAMPLING_TIME);
	if (!tg_reach_has_peers(ledger->reach, guid))
		ledger->more_losses_until = tg_earlier(ledger->more_losses_until, now);
}

/* A query of the switch with the GUID `read` is under way already. */
static void note_loss(struct tg_ledger *ledger, struct tg_health *health, uint64_t read,
		      tg_time when, tg_time now)
{
	health->uncounted += health->uncounted < TG_MOST_FLAPS;
	health->lost_at = when;
	for (unsigned int side = 0; side < 2; side++) {
		const struct tg_end *end = &health->cable->ends[side];
		struct tg_switch_record *record = end->type == TG_NODE_SWITCH ?
							  tg_switch_get(ledger, end->id.guid, now) :
							  NULL;

		if (!record)
			continue;
		health->unconfirmed |= 1 << side;
		if (read && end->id.guid != read && tg_switch_is_failing(record, now))
			expect_more_losses(ledger, end->id.guid, now);
		if (tg_cable_joins_switches(health->cable))
			record->lost_at = now;
		if (end->id.guid != read)
			tg_switch_query_at(ledger, record, now);
	}
}

static void lose(struct tg_ledger *ledger, struct tg_health *health,
		 const struct tg_port_reading *reading, tg_time now)
{
	const unsigned int side = tg_cable_side(health->cable, reading->at);
	const bool back = reading->port_state != TG_PORT_DOWN;

	if (!tg_cable_causes(health->cable))
		health->subject = side;
	tg_ledger_say(ledger, TG_EVENT_DOWN, health->cable, side, now, "%s",
		      reading->disabled ? "somebody has disabled the port" :
		      back		? "the link was lost, and is back" :
					  "the link is lost");
	if (ledger->reach)
		tg_reach_demote(ledger->reach, reading->at, back ? TG_LINK_IDLE : TG_LINK_DOWN);
	if (ledger->sm.foreign) {
		health->lost_at = reading->when; /* it is counted by LinkDowned */
		return;
	}
	mark_lost(ledger, health);
	note_loss(ledger, health, reading->queried ? reading->at.guid : 0, reading->when, now);
}

static bool is_stale(const struct tg_health *health, const struct tg_port_reading *reading)
{
	return reading->when < health->changed_at ||
	       (reading->port_state == TG_PORT_ACTIVE && !reading->set &&
		tg_since(reading->when, health->changed_at) < SETTLING);
}

void tg_flaps_confirm_peer(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	if (health->up_untold)
		tg_ledger_say(ledger, TG_EVENT_UP, health->cable, health->up_side, now, TG_UP_TEXT);
	health->up_untold = false;
}

static void follow(struct tg_ledger *ledger, struct tg_health *health,
		   const struct tg_port_reading *reading, tg_time now)
{
	const enum tg_port_state was = health->port_state ?: reading->sm_state;
	const enum tg_port_state port_state = reading->port_state == TG_PORT_ARMED ?
						      (was == TG_PORT_ACTIVE ? was : TG_PORT_INIT) :
						      reading->port_state;
	const bool ours = is_our_change(health->cable, reading->when);

	if (is_loss(was, port_state) && !ours)
		lose(ledger, health, reading, now);
	if (was == TG_PORT_DOWN || port_state == TG_PORT_DOWN) {
		health->up_untold = port_state > TG_PORT_DOWN && !ours;
		health->up_side = tg_cable_side(health->cable, reading->at);
	}
	if (port_state == TG_PORT_ACTIVE)
		tg_flaps_confirm_peer(ledger, health, now);
	if (port_state == TG_PORT_ACTIVE && health->dead)
		tg_detours_revive(ledger, health);
	if (port_state == TG_PORT_ACTIVE)
		health->skipped_at = health->latest_losses = 0;
	if (reading->disabled)
		health->uncounted = health->unconfirmed = 0;
	if (port_state != health->port_state)
		health->changed_at = health->touched = reading->when;
	health->port_state = port_state;
}

static void observe_port(struct tg_ledger *ledger, const struct tg_port_reading *reading,
			 const struct tg_port_snapshot *snapshot, tg_time now)
{
	struct tg_cable *cable = tg_ledger_find_cable(ledger, reading->at);

	if (!reading->port_state || (!(cable && cable->health) && !is_news(reading)))
		return;
	cable = tg_cabling_track(ledger, snapshot, now);
	if (is_news(reading))
		tg_health_get(ledger, cable, tg_cable_side(cable, reading->at), now);
	if (cable->health && !is_stale(cable->health, reading))
		follow(ledger, cable->health, reading, now);
	tg_ledger_drop_if_unused(ledger, cable);
}

void tg_flaps_infer(struct tg_ledger *ledger, struct tg_health *health, uint64_t guid, tg_time now)
{
	const struct tg_end *ends = health->cable->ends;

	health->changed_at = now;
	lose(ledger, health,
	     &(struct tg_port_reading){ .at = ends[ends[0].id.guid != guid].id,
					.when = now,
					.port_state = TG_PORT_INIT,
					.queried = true },
	     now);
}

void tg_flaps_skip_sweep(struct tg_ledger *ledger, struct tg_health *health, tg_time change)
{
	health->skipped_at = tg_later(health->skipped_at, change);
	mark_lost(ledger, health);
}

static unsigned int recent_losses(const struct tg_ledger *ledger, const struct tg_health *health,
				  tg_time now)
{
	unsigned int count = 0;

	for (const tg_time *loss = health->losses; loss < health->losses + TG_MOST_FLAPS; loss++)
		count += *loss && tg_since(now, *loss) <= ledger->rules.flap_window;
	return count;
}

void tg_flaps_judge(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	const unsigned int recent = recent_losses(ledger, health, now);

	tg_totals_changed(ledger);
	if (tg_cable_has(health->cable, TG_CAUSE_FLAPPING))
		health->conditions[TG_CAUSE_FLAPPING].last = now;
	else if (recent >= ledger->rules.flap_count)
		tg_health_raise(ledger, health, TG_CAUSE_FLAPPING, now,
				"%u %s of link within %" PRIu64 " s", recent,
				recent == 1 ? "loss" : "losses",
				ledger->rules.flap_window / TG_SEC);
}

static void count(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	if (health->port_state != TG_PORT_ACTIVE)
		health->latest_losses =
			MIN(health->latest_losses + health->uncounted, TG_MOST_FLAPS);
	for (; health->uncounted; health->uncounted--)
		health->losses[health->flaps++ % TG_MOST_FLAPS] = health->lost_at;
	tg_flaps_judge(ledger, health, now);
}

void tg_flaps_confirm_no_reset(struct tg_ledger *ledger, uint64_t guid, tg_time when, tg_time now)
{
	const struct tg_switch_record *record = tg_switch_find(ledger, guid);

	TG_EACH_HEALTH (ledger, guid, health) {
		const struct tg_end *ends = health->cable->ends;
		const unsigned int bits = (ends[0].id.guid == guid) | (ends[1].id.guid == guid)
									      << 1;

		if (!(health->unconfirmed & bits) || when < health->lost_at)
			continue;
		if (record && health->lost_at <= record->booted_at)
			health->uncounted = 0;
		health->unconfirmed &= health->uncounted ? ~bits : 0;
		if (!health->unconfirmed && health->uncounted)
			count(ledger, health, now);
	}
}

static tg_time *last_loss(struct tg_health *health)
{
	return &health->losses[(health->flaps - 1) % TG_MOST_FLAPS];
}

static void take_back_loss(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	if (health->conditions[TG_CAUSE_FLAPPING].since >= *last_loss(health)) {
		tg_health_end(ledger, health, TG_CAUSE_FLAPPING, NULL, now);
		health->conditions[TG_CAUSE_FLAPPING].ended = 0;
	}
	*last_loss(health) = 0;
	health->flaps--;
	health->latest_losses -= !!health->latest_losses;
	tg_totals_changed(ledger);
}

/* A switch that shuts down in good order may still have answered after its links went. */
static void forgive(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	const tg_time last = *last_loss(health);

	if (!health->uncounted && health->port_state != TG_PORT_ACTIVE && last &&
	    last == health->lost_at && tg_since(now, last) <= LONGEST_REBOOT)
		take_back_loss(ledger, health, now);
}

bool tg_flaps_forgive_reboot(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	const bool any = health->uncounted || health->latest_losses;

	health->uncounted = health->unconfirmed = 0;
	while (health->latest_losses)
		take_back_loss(ledger, health, now);
	return any;
}

void tg_flaps_reset(struct tg_ledger *ledger, uint64_t guid, tg_time now)
{
	/* Before the first discovery, any switch may simply be new. */
	struct tg_switch_record *record = ledger->reach ? tg_switch_get(ledger, guid, now) : NULL;

	if (!record || record->booted_at == TG_NEVER)
		return;
	record->booted_at = TG_NEVER;
	TG_EACH_HEALTH (ledger, guid, health)
		forgive(ledger, health, now);
}

void tg_flaps_swept(struct tg_ledger *ledger, tg_time now)
{
	TG_ALL_SWITCHES (ledger, record)
		record->booted_at = tg_earlier(record->booted_at, now);
	TG_ALL_HEALTHS (ledger, health) {
		for (unsigned int side = 0; side < 2 && health->unconfirmed; side++) {
			const uint64_t guid = health->cable->ends[side].id.guid;
			struct tg_switch_record *record =
				health->unconfirmed >> side & 1 &&
						tg_reach_ports(ledger->reach, guid) ?
					tg_switch_get(ledger, guid, now) :
					NULL;

			if (record)
				tg_switch_query_at(ledger, record, now);
		}
	}
}

static tg_time clean_time(const struct tg_ledger *ledger,
			  G_GNUC_UNUSED const struct tg_health *health)
{
	return ledger->rules.flap_quiet;
}

/* A host that keeps rebooting is never kept from coming up. */
const struct tg_detector tg_detect_flapping = { .observe_port = observe_port,
						.clean_time = clean_time,
						.blames_switch = true,
						.spares_hosts = true };
