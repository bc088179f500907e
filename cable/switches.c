// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/switches.h"

static struct tg_port_id key_of(const void *table, uint32_t slot)
{
	return ((const struct tg_switch_record *)table)[slot].id;
}

static uint32_t slot_of(const struct tg_ledger *ledger, const struct tg_switch_record *record)
{
	return record - tg_switch_at(ledger, 0);
}

struct tg_switch_record *tg_switch_find(const struct tg_ledger *ledger, uint64_t guid)
{
	const uint32_t slot =
		tg_index_find(&ledger->switch_index, key_of, (struct tg_port_id){ guid, 0 });

	return slot == TG_NO_SLOT ? NULL : tg_switch_at(ledger, slot);
}

static void drop_idle(struct tg_ledger *ledger, tg_time now)
{
	TG_ALL_SWITCHES (ledger, record) {
		if (record->busy || record->suspect_until ||
		    tg_since(now, record->touched) < TG_HOUR)
			continue;
		tg_heap_remove(&ledger->switch_timers, slot_of(ledger, record));
		tg_index_remove(&ledger->switch_index, key_of, record->id);
		tg_pool_return(&ledger->switches, record);
	}
}

struct tg_switch_record *tg_switch_get(struct tg_ledger *ledger, uint64_t guid, tg_time now)
{
	struct tg_switch_record *record = tg_switch_find(ledger, guid);

	if (!record && ledger->switches.used == ledger->switches.capacity)
		drop_idle(ledger, now);
	if (!record && (record = tg_pool_take(&ledger->switches))) {
		record->id.guid = guid;
		tg_index_set(&ledger->switch_index, key_of, record->id, slot_of(ledger, record));
	}
	if (record)
		record->touched = now;
	return record;
}

void tg_switch_query_at(struct tg_ledger *ledger, struct tg_switch_record *record, tg_time when)
{
	const uint32_t slot = slot_of(ledger, record), place = ledger->switch_timers.places[slot];

	if (record->busy)
		record->again = true;
	else if (!place || when < ledger->switch_timers.entries[place].key)
		tg_heap_set(&ledger->switch_timers, slot, when);
}

bool tg_switch_is_failing(const struct tg_switch_record *record, tg_time now)
{
	return record && record->lost_at && tg_since(now, record->lost_at) < TG_FAILING_TIME;
}

bool tg_switch_query_neighbors(struct tg_ledger *ledger, uint64_t guid, tg_time now)
{
	bool any = false;

	for (unsigned int number = 1; number < tg_reach_ports(ledger->reach, guid); number++) {
		const struct tg_port_id port = { guid, number };
		const uint64_t peer = tg_reach_peer(ledger->reach, port);
		struct tg_switch_record *record =
			peer && tg_reach_demote(ledger->reach, port, TG_LINK_SUSPECT) ?
				tg_switch_get(ledger, peer, now) :
				NULL;

		any |= !!record;
		if (record && !record->busy)
			tg_switch_query_at(ledger, record, now);
	}
	return any;
}

struct tg_health *tg_switch_next_health(const struct tg_ledger *ledger, uint64_t guid,
					unsigned int *number)
{
	const unsigned int ports = tg_reach_ports(ledger->reach, guid) ?: UINT8_MAX;

	while (ledger->healths.used && ++*number < ports) {
		const struct tg_cable *cable =
			tg_ledger_find_cable(ledger, (struct tg_port_id){ guid, *number });

		if (cable && cable->health)
			return cable->health;
	}
	return NULL;
}
