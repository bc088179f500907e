/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Finds the plugin's socket. */
#ifndef TOOLS_CLIENT_CONNECT_H
#define TOOLS_CLIENT_CONNECT_H

#include <sys/types.h>

#include "tools/cli/options.h"

#define TG_SOCKET_OPTION(help) TG_VALUE("socket", 0, &tg_socket_option, help, "PATH")

/* The value of --socket, which may also come before the command's name. */
extern char *tg_socket_option;

/* That value, or else TRAPGUARD_SOCKET, or NULL. */
const char *tg_named_socket(void);

/* How long to wait for the plugin: TRAPGUARD_TIMEOUT, or the default. */
tg_time tg_client_timeout(void);

/* Adds the sockets in the usual folders, live or not. Returns a folder that is closed to us. */
const char *tg_list_sockets(GPtrArray *paths);

/* Returns a descriptor and sets who listens on it, or returns minus an errno value. */
int tg_client_dial(const char *path, pid_t *listener);

/* Connects to the named socket, or else to the one live socket in the usual folders; or -1. */
int tg_client_connect(GError **error);

/* Whether a socket is named, or one may be live. */
bool tg_client_has_server(void);

#endif
