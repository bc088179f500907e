/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * --exec: a shell command for each event, which gets the event on its standard input. Commands run
 * one at a time and in order, from a thread of their own, so that the caller need never wait.
 */
#ifndef TOOLS_EXEC_EXEC_H
#define TOOLS_EXEC_EXEC_H

#include <glib.h>
#include <stdbool.h>

#include "tools/print/writer.h"

struct tg_exec_given {
	char *command, *timeout;
	gboolean text;
};

/* clang-format off */
#define TG_EXEC_OPTIONS(given) \
	{ "exec", 'x', 0, G_OPTION_ARG_FILENAME, &(given).command, \
	  "Run CMD for each, with its JSON on standard input", "CMD" }, \
	{ "exec-text", 0, 0, G_OPTION_ARG_NONE, &(given).text, \
	  "Give CMD the line of text in place of JSON", NULL }, \
	{ "exec-timeout", 0, 0, G_OPTION_ARG_FILENAME, &(given).timeout, \
	  "Kill CMD after this time (30s)", "TIME" }
/* clang-format on */

struct tg_exec;

/* Returns an exit code. Without --exec, `*exec` is NULL, and only tg_exec_finish() takes that. */
int tg_exec_new(const struct tg_exec_given *given, struct tg_exec **exec);

enum tg_format tg_exec_format(const struct tg_exec *exec);

/* Takes `input`. If the queue is full it is dropped, and that is said; unless `may_wait`. */
void tg_exec_add(struct tg_exec *exec, char *input, bool may_wait);

/*
 * Runs what waits and frees `exec`. Once a stop is requested, it gives that two seconds.
 * False if any event was dropped, or its command failed.
 */
bool tg_exec_finish(struct tg_exec *exec);

#endif
