/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The socket's file, and who may use it. */
#ifndef SERVICE_CONTROL_LISTENER_H
#define SERVICE_CONTROL_LISTENER_H

#include <sys/stat.h>
#include <sys/un.h>

#include "service/backend.h"

struct tg_listener {
	int fd;
	struct sockaddr_un address;
	struct stat file;
	bool has_group;
	gid_t group;
};

/* Publishes an error for all that goes wrong. False if there is no socket at all. */
bool tg_listener_open(struct tg_listener *listener, const struct tg_backend *backend,
		      const struct tg_options *options);
void tg_listener_close(struct tg_listener *listener);

/* Whether the client on `fd` is root, our own user or in the group, and who it is. */
bool tg_listener_admits(const struct tg_listener *listener, int fd, uint32_t *uid);

#endif
