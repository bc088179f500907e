// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/problem.h"

static const struct {
	const char *word;
	enum tg_cause cause;
} problems[] = {
	[TG_PROBLEM_SWITCH_GONE] = { "down", TG_CAUSE_DOWN },
	[TG_PROBLEM_DISABLED] = { "disabled", TG_CAUSES },
	[TG_PROBLEM_HELD] = { "held", TG_CAUSES },
	[TG_PROBLEM_DOWN] = { "down", TG_CAUSE_DOWN },
	[TG_PROBLEM_MISWIRED] = { "miswired", TG_CAUSE_MISWIRED },
	[TG_PROBLEM_FLAPPING] = { "flapping", TG_CAUSE_FLAPPING },
	[TG_PROBLEM_ERRORS] = { "errors", TG_CAUSE_ERRORS },
	[TG_PROBLEM_DEGRADED] = { "degraded", TG_CAUSE_DEGRADED },
	[TG_PROBLEM_REBOOTING] = { "rebooting", TG_CAUSE_REBOOTING },
	[TG_PROBLEM_NOISY] = { "noisy", TG_CAUSES },
	[TG_PROBLEM_CHRONIC] = { "chronic", TG_CAUSES },
	[TG_PROBLEM_RELAPSED] = { "relapsed", TG_CAUSE_TRAPS },
	[TG_PROBLEM_FAILED_CHECK] = { "failed", TG_CAUSES },
	[TG_PROBLEM_FAILED_ORDER] = { "failed", TG_CAUSES },
	[TG_PROBLEM_PENDING] = { "pending", TG_CAUSES },
	[TG_PROBLEM_PROVING] = { "proving", TG_CAUSES },
	[TG_PROBLEM_JUST_DOWN] = { "down", TG_CAUSES },
	[TG_PROBLEM_TRAINING] = { "inactive", TG_CAUSES },
	[TG_PROBLEM_ACTIVE] = { "active", TG_CAUSES },
	[TG_PROBLEM_DRAINED] = { "drained", TG_CAUSES },
	[TG_PROBLEM_HOST_OFF] = { "down", TG_CAUSE_DOWN },
	[TG_PROBLEM_FOUND_OFF] = { "disabled", TG_CAUSES },
	[TG_NO_PROBLEM] = { "quiet", TG_CAUSES },
};

static const struct tg_end_record *worse_end(const struct tg_record *row)
{
	return row->peer.state > row->end.state ? &row->peer : &row->end;
}

static enum tg_problem fault_of(const struct tg_record *row)
{
	const enum tg_state state = worse_end(row)->state;
	const unsigned int alarms = tg_record_alarms(row);

	if (state == TG_DISABLED)
		return row->admin.unexplained && !alarms ? TG_PROBLEM_FOUND_OFF :
							   TG_PROBLEM_DISABLED;
	if (state == TG_HELD)
		return TG_PROBLEM_HELD;
	if (row->outage == TG_OUTAGE_SWITCH)
		return TG_PROBLEM_SWITCH_GONE;
	for (enum tg_problem each = TG_PROBLEM_DOWN; each <= TG_PROBLEM_REBOOTING; each++)
		if (alarms >> problems[each].cause & 1)
			return each;
	if (state == TG_NOISY)
		return TG_PROBLEM_NOISY;
	if (row->end.chronic || row->peer.chronic)
		return TG_PROBLEM_CHRONIC;
	return alarms ? TG_PROBLEM_RELAPSED : TG_NO_PROBLEM;
}

enum tg_problem tg_row_problem(const struct tg_record *row)
{
	const enum tg_problem fault = fault_of(row);

	if (fault != TG_NO_PROBLEM)
		return fault;
	if (*row->failure && !row->pending)
		return row->admin.drained ? TG_PROBLEM_FAILED_CHECK : TG_PROBLEM_FAILED_ORDER;
	if (row->proving_until)
		return TG_PROBLEM_PROVING;
	if (row->pending && row->pending != TG_PENDING_DRAIN)
		return TG_PROBLEM_PENDING;
	if (row->admin.drained)
		return TG_PROBLEM_DRAINED;
	if (row->outage == TG_OUTAGE_HOST)
		return TG_PROBLEM_HOST_OFF;
	if (row->link == TG_STATUS_DOWN || row->link == TG_STATUS_INIT)
		return row->link == TG_STATUS_DOWN ? TG_PROBLEM_JUST_DOWN : TG_PROBLEM_TRAINING;
	return worse_end(row)->state == TG_ACTIVE ? TG_PROBLEM_ACTIVE : TG_NO_PROBLEM;
}

const char *tg_row_state(const struct tg_record *row)
{
	return problems[tg_row_problem(row)].word;
}

enum tg_cause tg_row_cause(const struct tg_record *row)
{
	return problems[tg_row_problem(row)].cause;
}

tg_time tg_row_since(const struct tg_record *row)
{
	const enum tg_cause cause = tg_row_cause(row);

	if (cause != TG_CAUSES)
		return row->conditions[cause].since;
	return tg_row_problem(row) == TG_PROBLEM_DRAINED ? row->admin.drain_note.time :
							   worse_end(row)->since;
}
