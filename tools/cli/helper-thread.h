/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
#ifndef TOOLS_CLI_HELPER_THREAD_H
#define TOOLS_CLI_HELPER_THREAD_H

#include <glib.h>

/* A thread that leaves all signals to the main one, whose waits they are to end. Says why if NULL.
 */
GThread *tg_helper_thread(const char *name, GThreadFunc run, void *data);

#endif
