// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/suspicion.h"

#include <glib.h>

#include "cable/switches.h"
#include "cable/detect/detector.h"

#define MANY_CABLES 8
#define MANY_SWITCHES 3
#define TOGETHER TG_MINUTE
#define LASTING (30 * TG_MINUTE) /* since they last went bad together */
#define GATHERING TG_SEC /* so that one event tells of all the switches */

static bool went_bad_within(const struct tg_health *health, tg_time span, tg_time now)
{
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++) {
		const struct tg_condition *condition = &health->conditions[cause];

		if (condition->since && tg_detectors[cause]->blames_switch &&
		    !condition->preexisting && tg_since(now, condition->since) <= span)
			return true;
	}
	return false;
}

static void acquit(struct tg_ledger *ledger, struct tg_switch_record *record)
{
	record->suspect_until = record->announce_at = 0;
	ledger->setting_announced &= --ledger->suspects >= MANY_SWITCHES;
}

static void suspect(struct tg_ledger *ledger, uint64_t guid, unsigned int bad, unsigned int cables,
		    tg_time now)
{
	struct tg_switch_record *record = tg_switch_get(ledger, guid, now);
	const bool again = record && record->suspect_until;

	if (record)
		record->suspect_until = tg_after(now, LASTING);
	if (!record || again)
		return;
	record->bad_cables = bad;
	record->cables = cables;
	record->announce_at = tg_after(now, GATHERING);
	ledger->suspects++;
	ledger->suspects_due = tg_earlier(ledger->suspects_due, record->announce_at);
}

void tg_suspicion_update(struct tg_ledger *ledger, uint64_t guid, tg_time now)
{
	struct tg_switch_record *record = tg_switch_find(ledger, guid);
	unsigned int bad = 0, lately = 0, cables = tg_reach_cables(ledger->reach, guid);

	TG_EACH_HEALTH (ledger, guid, health) {
		bad += went_bad_within(health, TG_NEVER, now);
		lately += went_bad_within(health, TOGETHER, now);
	}
	if (lately >= MANY_CABLES && 2 * lately >= cables)
		suspect(ledger, guid, lately, MAX(cables, bad), now);
	else if (record && record->suspect_until && bad < MANY_CABLES)
		acquit(ledger, record);
}

static void name_switch(const struct tg_ledger *ledger, uint64_t guid, struct tg_port *port)
{
	unsigned int number = 0;
	const struct tg_health *health = tg_switch_next_health(ledger, guid, &number);

	*port = (struct tg_port){ .id.guid = guid };
	if (health)
		tg_end_read(&health->cable->ends[health->cable->ends[0].id.guid != guid], port);
	port->id.number = 0;
}

static void announce(struct tg_ledger *ledger, const struct tg_switch_record *record, tg_time now)
{
	static const struct tg_cable none;

	if (tg_suspicion_of_fabric(ledger) == TG_SUSPECT_SWITCH)
		name_switch(
			ledger, record->id.guid,
			&tg_ledger_say(
				 ledger, TG_EVENT_SUSPECT, &none, 0, now,
				 "%u of its %u cables went bad within a minute: suspect the switch",
				 record->bad_cables, record->cables)
				 ->port);
	else if (!ledger->setting_announced)
		tg_ledger_say(ledger, TG_EVENT_SUSPECT, &none, 0, now,
			      "most cables of %u switches went bad together: suspect a setting",
			      ledger->suspects);
	ledger->setting_announced = tg_suspicion_of_fabric(ledger) == TG_SUSPECT_SETTING;
}

void tg_suspicion_run_timers(struct tg_ledger *ledger, tg_time now)
{
	ledger->suspects_due = TG_NEVER;
	TG_ALL_SWITCHES (ledger, record) {
		if (record->announce_at && record->announce_at <= now) {
			record->announce_at = 0;
			announce(ledger, record, now);
		}
		if (record->suspect_until && record->suspect_until <= now)
			acquit(ledger, record);
		ledger->suspects_due =
			tg_earlier(ledger->suspects_due, record->announce_at	       ?:
								 record->suspect_until ?:
											 TG_NEVER);
	}
}

enum tg_suspect tg_suspicion_of_fabric(const struct tg_ledger *ledger)
{
	if (ledger->suspects >= MANY_SWITCHES)
		return TG_SUSPECT_SETTING;
	return ledger->suspects ? TG_SUSPECT_SWITCH : TG_SUSPECT_NOTHING;
}

static bool is_suspect(const struct tg_ledger *ledger, uint64_t guid)
{
	const struct tg_switch_record *record =
		ledger->suspects && guid ? tg_switch_find(ledger, guid) : NULL;

	return record && record->suspect_until;
}

enum tg_suspect tg_suspicion_of(const struct tg_ledger *ledger, const struct tg_cable *cable)
{
	return is_suspect(ledger, cable->ends[0].id.guid) ||
			       is_suspect(ledger, cable->ends[1].id.guid) ?
		       tg_suspicion_of_fabric(ledger) :
		       TG_SUSPECT_NOTHING;
}

void tg_suspicion_name(const struct tg_ledger *ledger, struct tg_port *port)
{
	*port = (struct tg_port){ 0 };
	TG_ALL_SWITCHES (ledger, record)
		if (record->suspect_until && !port->id.guid)
			name_switch(ledger, record->id.guid, port);
}
