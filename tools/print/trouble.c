// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/trouble.h"

static const struct {
	const char *word;
	enum tg_cause cause;
} troubles[] = {
	[TG_TROUBLE_SWITCH_GONE] = { "down", TG_CAUSE_DOWN },
	[TG_TROUBLE_DISABLED] = { "disabled", TG_CAUSES },
	[TG_TROUBLE_HELD] = { "held", TG_CAUSES },
	[TG_TROUBLE_DOWN] = { "down", TG_CAUSE_DOWN },
	[TG_TROUBLE_MISWIRED] = { "miswired", TG_CAUSE_MISWIRED },
	[TG_TROUBLE_FLAPPING] = { "flapping", TG_CAUSE_FLAPPING },
	[TG_TROUBLE_ERRORS] = { "errors", TG_CAUSE_ERRORS },
	[TG_TROUBLE_DEGRADED] = { "degraded", TG_CAUSE_DEGRADED },
	[TG_TROUBLE_REBOOTING] = { "rebooting", TG_CAUSE_REBOOTING },
	[TG_TROUBLE_NOISY] = { "noisy", TG_CAUSES },
	[TG_TROUBLE_CHRONIC] = { "chronic", TG_CAUSES },
	[TG_TROUBLE_RELAPSED] = { "relapsed", TG_CAUSE_TRAPS },
	[TG_TROUBLE_FAILED_CHECK] = { "failed", TG_CAUSES },
	[TG_TROUBLE_FAILED_ORDER] = { "failed", TG_CAUSES },
	[TG_TROUBLE_PENDING] = { "pending", TG_CAUSES },
	[TG_TROUBLE_PROVING] = { "proving", TG_CAUSES },
	[TG_TROUBLE_JUST_DOWN] = { "down", TG_CAUSES },
	[TG_TROUBLE_TRAINING] = { "inactive", TG_CAUSES },
	[TG_TROUBLE_ACTIVE] = { "active", TG_CAUSES },
	[TG_TROUBLE_DRAINED] = { "drained", TG_CAUSES },
	[TG_TROUBLE_HOST_OFF] = { "down", TG_CAUSE_DOWN },
	[TG_TROUBLE_FOUND_OFF] = { "disabled", TG_CAUSES },
	[TG_NO_TROUBLE] = { "quiet", TG_CAUSES },
};

static const struct tg_end_record *worse_end(const struct tg_record *row)
{
	return row->peer.state > row->end.state ? &row->peer : &row->end;
}

static enum tg_trouble fault_of(const struct tg_record *row)
{
	const enum tg_state state = worse_end(row)->state;
	const unsigned int alarms = tg_record_alarms(row);

	if (state == TG_DISABLED)
		return row->admin.unexplained && !alarms ? TG_TROUBLE_FOUND_OFF :
							   TG_TROUBLE_DISABLED;
	if (state == TG_HELD)
		return TG_TROUBLE_HELD;
	if (row->outage == TG_OUTAGE_SWITCH)
		return TG_TROUBLE_SWITCH_GONE;
	for (enum tg_trouble each = TG_TROUBLE_DOWN; each <= TG_TROUBLE_REBOOTING; each++)
		if (alarms >> troubles[each].cause & 1)
			return each;
	if (state == TG_NOISY)
		return TG_TROUBLE_NOISY;
	if (row->end.chronic || row->peer.chronic)
		return TG_TROUBLE_CHRONIC;
	return alarms ? TG_TROUBLE_RELAPSED : TG_NO_TROUBLE;
}

enum tg_trouble tg_row_trouble(const struct tg_record *row)
{
	const enum tg_trouble fault = fault_of(row);

	if (fault != TG_NO_TROUBLE)
		return fault;
	if (*row->failure && !row->pending)
		return row->admin.drained ? TG_TROUBLE_FAILED_CHECK : TG_TROUBLE_FAILED_ORDER;
	if (row->proving_until)
		return TG_TROUBLE_PROVING;
	if (row->pending && row->pending != TG_PENDING_DRAIN)
		return TG_TROUBLE_PENDING;
	if (row->admin.drained)
		return TG_TROUBLE_DRAINED;
	if (row->outage == TG_OUTAGE_HOST)
		return TG_TROUBLE_HOST_OFF;
	if (row->link == TG_STATUS_DOWN || row->link == TG_STATUS_INIT)
		return row->link == TG_STATUS_DOWN ? TG_TROUBLE_JUST_DOWN : TG_TROUBLE_TRAINING;
	return worse_end(row)->state == TG_ACTIVE ? TG_TROUBLE_ACTIVE : TG_NO_TROUBLE;
}

const char *tg_row_state(const struct tg_record *row)
{
	return troubles[tg_row_trouble(row)].word;
}

enum tg_cause tg_row_cause(const struct tg_record *row)
{
	return troubles[tg_row_trouble(row)].cause;
}

tg_time tg_row_since(const struct tg_record *row)
{
	const enum tg_cause cause = tg_row_cause(row);

	if (cause != TG_CAUSES)
		return row->conditions[cause].since;
	return tg_row_trouble(row) == TG_TROUBLE_DRAINED ? row->admin.drain_note.time :
							   worse_end(row)->since;
}
