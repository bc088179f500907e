/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Finds history files, and reads them as one. */
#ifndef TOOLS_PAST_FILES_H
#define TOOLS_PAST_FILES_H

#include "history/entry.h"
#include "tools/cli/options.h"

#define TG_HISTORY_OPTION                           \
	TG_VALUES("history", 0, &tg_history_option, \
		  "Read this history file, or those in this folder; may be repeated", "PATH")

extern char **tg_history_option;

/* Adds the running plugin's file, which it first brings up to date. None if it keeps no history. */
bool tg_past_ask(GPtrArray *paths, GError **error);

/* Adds those of --history, or else those in the usual places. It fails if there is none. */
bool tg_past_find(GPtrArray *paths, GError **error);

/* The entry has the names of the map. */
typedef void tg_entry_fn(void *data, const struct tg_entry *entry);

/* Oldest first. Damaged lines are skipped, with a note. */
bool tg_past_read(const GPtrArray *paths, tg_entry_fn *each, void *data, GError **error);

#endif
