/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Messages on standard error, after the command's name, and the exit codes that go with them. */
#ifndef TOOLS_CLI_MESSAGE_H
#define TOOLS_CLI_MESSAGE_H

#include <stdbool.h>
#include <stdlib.h>

#include "tools/print/writer.h"

/* What a mistake on the command line exits with: 2, unless a command has codes of its own. */
extern int tg_usage_status;

/* Likewise for any other failure: 1. */
extern int tg_failure_status;

/* The text may have several lines. */
void tg_note(const char *format, ...) G_GNUC_PRINTF(1, 2);

#define tg_fail(...) (tg_note(__VA_ARGS__), tg_failure_status)
#define tg_die(...) exit(tg_fail(__VA_ARGS__))
#define tg_usage_error(...) (tg_note(__VA_ARGS__), tg_exit_with_usage())

G_GNUC_NORETURN void tg_exit_with_usage(void);

/* For a failure that the caller may want to show in its own way. Returns false. */
bool tg_set_error(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

#endif
