// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A line of the state file's format 1, which holds only links that are off. */
#include "record/state.h"

#define RECORD(...) TG_FIELD(struct tg_record, __VA_ARGS__)

static const struct tg_field link_fields[] = {
	RECORD("end", OBJECT, end.port, .fields = tg_port_fields),
	RECORD("peer", OBJECT, peer.port, TG_NULLABLE, .fields = tg_port_fields),
	RECORD("off_at_peer", FLAG, admin.side),
	RECORD("ordered", FLAG, admin.ordered),
	RECORD("reason", TEXT, admin.reason),
	RECORD("relapses", COUNT, admin.relapses),
	RECORD("since_ns", COUNT, admin.since),
	RECORD("first_ns", COUNT, end.first),
	RECORD("last_ns", COUNT, end.last),
	RECORD("run", COUNT, end.run),
	RECORD("traps", COUNTS, end.traps, 0, tg_signal_key),
	RECORD("reported", COUNTS, end.reported, 0, tg_signal_key),
	RECORD("reports_sent", COUNTS, end.sent, 0, tg_signal_key),
	RECORD("peer_traps", COUNTS, peer.traps, 0, tg_signal_key),
	{ 0 },
};

bool tg_state_1_read(const json_t *json, struct tg_record *record, struct tg_budget *budget,
		     char why[TG_WHY_SIZE])
{
	if (!tg_fields_read(json, link_fields, record, why))
		return false;
	record->wanted = record->seen = TG_OFF;
	record->end.tracked = true;
	record->peer.tracked = record->peer.port.id.guid && tg_signals_total(record->peer.traps);
	if (!record->admin.ordered)
		tg_budget_spend(budget, record->admin.since);
	return true;
}
