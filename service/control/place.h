/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Where sockets are by default. The plugin and the command must agree on it. */
#ifndef SERVICE_CONTROL_PLACE_H
#define SERVICE_CONTROL_PLACE_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/un.h>

#define TG_PLACES 3
#define TG_SOCKET_SUFFIX ".sock"

struct tg_place {
	char folder[512];
	bool per_user; /* anyone might have made it first, so it needs a check */
};

/* Fills in the folders, best first, and returns their number. */
size_t tg_places(struct tg_place places[TG_PLACES]);

/* Whether the folder, if it is per user, exists and is this user's alone. */
bool tg_place_is_safe(const struct tg_place *place);

/* False if the path is too long for a socket. */
bool tg_socket_address(struct sockaddr_un *address, const char *path);

#endif
