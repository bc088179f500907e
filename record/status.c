// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/status.h"

#include "record/fields.h"
#include "trap/text.h"

TG_DEFINE_NAMES(tg_sm_state_name, "not active", "discovering", "standby", "master");
TG_DEFINE_NAMES(tg_trap_outcome_name, "reported", "held_back", "untracked", "unknown_lid",
		"foreign", "no_such_port");
TG_DEFINE_NAMES(tg_standing_name, "untried", "live", "silent");
TG_DEFINE_NAMES(tg_warning_name, "state_file", "master_plugin", "unwatched", "plan", "discovery");

bool tg_status_warns(const struct tg_status *status, enum tg_warning_kind kind)
{
	for (unsigned int i = 0; i < status->warning_count; i++)
		if (!strcmp(status->warnings[i].name, tg_warning_name(kind)))
			return true;
	return false;
}
