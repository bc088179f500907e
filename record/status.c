// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/status.h"

#include "record/fields.h"

const char *tg_sm_state_name(unsigned int state)
{
	return TG_NTH(state, "not active", "discovering", "standby", "master");
}

const char *tg_trap_outcome_name(unsigned int outcome)
{
	return TG_NTH(outcome, "reported", "held_back", "untracked", "unknown_lid", "foreign",
		      "no_such_port");
}

const char *tg_standing_name(unsigned int standing)
{
	return TG_NTH(standing, "untried", "live", "silent");
}

const char *tg_warning_name(unsigned int kind)
{
	return TG_NTH(kind, "state_file", "master_plugin");
}

bool tg_status_warns(const struct tg_status *status, enum tg_warning_kind kind)
{
	for (unsigned int i = 0; i < status->warning_count; i++)
		if (!strcmp(status->warnings[i].name, tg_warning_name(kind)))
			return true;
	return false;
}
