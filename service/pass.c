// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/pass.h"

#include "service/file.h"
#include "trap/text.h"

TG_DEFINE_NAMES(tg_output_name, "state_file", "syslog", "journal", "history_file", "metrics_file",
		"plan");

int tg_pass_lock_file(struct tg_pass *pass, const char *path)
{
	pass->place = path;
	return tg_file_lock_take(pass->file_lock, path);
}

int tg_pass_set_aside(struct tg_pass *pass, enum tg_output output, const char *kind,
		      const char *why)
{
	g_autofree char *name = NULL, *remark = why ? g_strconcat(" (", why, ")", NULL) : NULL;
	const int error = tg_file_set_aside(pass->place, kind, &name);

	if (!error)
		tg_pass_complain(pass, "%s is %s%s, and was set aside as %s",
				 tg_output_name(output), kind, remark ?: "", name);
	return error;
}

bool tg_pass_next_event(struct tg_pass *pass, uint64_t after, struct tg_event *event)
{
	bool found = false;

	if (after < pass->latest)
		TG_LOCKED(pass, found = tg_recent_next(pass->backend->recent, after, event));
	return found;
}
