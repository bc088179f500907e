/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * --exec: a shell command for each event, which gets the event on its standard input. Commands run
 * one at a time and in order, from a thread of their own, so that the caller need never wait.
 */
#ifndef TOOLS_EXEC_EXEC_H
#define TOOLS_EXEC_EXEC_H

#include "tools/cli/options.h"

extern const struct tg_option_group tg_exec_options;

/* Checks the options. Returns false if there is no --exec; the others then do nothing. */
bool tg_exec_start(void);

/* Takes an event as a line in both forms. A full queue drops it and says so, unless `may_wait`. */
void tg_exec_add(const char *text, const char *json, bool may_wait);

/*
 * Runs the commands that wait. Once a stop is requested, it gives them two seconds.
 * False if any event was dropped, or its command failed.
 */
bool tg_exec_finish(void);

#endif
