/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The options of trapguard watch: the plugin's words, from a file and from its command line. */
#ifndef CONFIG_WATCH_FILE_H
#define CONFIG_WATCH_FILE_H

#include <glib.h>

#include "config/options.h"

/*
 * The file has any number of words on a line, and comments after #. `line` comes after it, and may
 * be NULL. An `optional` file need not exist. A word needs no prefix. Returns how many things are
 * wrong.
 */
unsigned int tg_watch_options_read(struct tg_options *options, const char *path, bool optional,
				   const char *line, tg_complain_fn *complain, void *context);

#endif
