// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/sense/protect.h"

#include <glib.h>

static bool exists(void *directory, const struct tg_port_spec *spec)
{
	return tg_directory_search(directory, spec, NULL, NULL);
}

static void announce(struct tg_log *log, const char *unmatched, const char *before)
{
	g_auto(GStrv) entries = tg_port_list_split(unmatched), told = tg_port_list_split(before);

	for (char **entry = entries; *entry; entry++)
		if (!g_strv_contains((const char *const *)told, *entry))
			tg_log_say(log, TG_EVENT_OPTION, TG_UNMATCHED_FORMAT, *entry);
}

static void review(struct tg_core *core, const char *protect)
{
	char unmatched[TG_LIST_SIZE] = "", before[TG_LIST_SIZE];
	/* Only a master has seen the whole fabric. */
	const bool master = tg_core_lock(core)->graph;

	tg_core_unlock(core);
	if (master)
		tg_port_list_check(protect, unmatched, exists, tg_core_directory(core));
	tg_core_unmatched(core, before, unmatched);
	announce(tg_core_log(core), unmatched, before);
}

/* A reload may come between a sweep's review and its result. */
void tg_protect_review(struct tg_core *core)
{
	struct tg_options reviewed, options;

	tg_core_options(core, &options);
	do {
		reviewed = options;
		review(core, reviewed.protect);
		tg_core_options(core, &options);
	} while (strcmp(reviewed.protect, options.protect));
}
