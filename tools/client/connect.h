/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Finds the plugin's socket. */
#ifndef TOOLS_CLIENT_CONNECT_H
#define TOOLS_CLIENT_CONNECT_H

#include <stdint.h>

/*
 * Connects to `path`, or if that is NULL to the one live socket in the usual places, waiting for
 * up to `patience` microseconds. Returns a descriptor, or -1 and in `why` a text to g_free().
 */
int tg_client_connect(const char *path, int64_t patience, char **why);

/* Connects to `path` alone. Returns a descriptor, or minus an errno value. */
int tg_client_dial(const char *path, int64_t patience);

#endif
