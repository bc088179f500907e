/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A child that runs a command of the user's, and takes nothing of ours with it. */
#ifndef TOOLS_EXEC_SHELL_H
#define TOOLS_EXEC_SHELL_H

#include <sys/types.h>

/*
 * Starts `sh -c command` as the leader of a process group, reading `input` and writing to our
 * standard error. The caller reaps it. Returns 0 if it fails, having said why.
 */
pid_t tg_shell_start(const char *command, const char *input);

#endif
