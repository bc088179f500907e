/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Where trapguard watch keeps its files unless its options say otherwise. */
#ifndef TOOLS_CLI_WATCH_PATHS_H
#define TOOLS_CLI_WATCH_PATHS_H

#include <glib.h>
#include <unistd.h>

#define TG_WATCH_CONFIG_NAME "trapguard-watch.conf"

/* g_free() it. */
static inline char *tg_watch_config(void)
{
	const char *named = g_getenv("TRAPGUARD_CONFIG_DIR");

	return g_build_filename(named && *named ? named : SYSCONFDIR, TG_WATCH_CONFIG_NAME, NULL);
}

/* systemd names the first. g_free() it. */
static inline char *tg_watch_folder(void)
{
	const char *named = g_getenv("STATE_DIRECTORY");

	if (named && *named)
		return g_strdup(named);
	return geteuid() ? g_build_filename(g_get_user_data_dir(), "trapguard", NULL) :
			   g_strdup("/var/lib/trapguard");
}

#endif
