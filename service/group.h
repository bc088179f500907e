/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The group that socket_group names. */
#ifndef SERVICE_GROUP_H
#define SERVICE_GROUP_H

#include <stdbool.h>
#include <sys/types.h>

/* By name or by number. */
bool tg_group_find(const char *name, gid_t *group);

#endif
