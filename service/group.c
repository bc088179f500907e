// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The group that socket_group names. */
#include "service/file.h"

#include <glib.h>
#include <grp.h>

#include "config/value.h"

#define GROUP_ENTRY_SIZE ((size_t)1024 * 1024) /* it lists every member */

bool tg_group_find(const char *name, gid_t *group)
{
	struct group entry, *found = NULL;
	uint64_t number;
	char *buffer;

	if (tg_parse_count(name, 0, UINT32_MAX - 1, &number)) {
		*group = (gid_t)number;
		return true;
	}
	buffer = g_try_malloc(GROUP_ENTRY_SIZE);
	if (buffer && getgrnam_r(name, &entry, buffer, GROUP_ENTRY_SIZE, &found) == 0 && found)
		*group = found->gr_gid;
	g_free(buffer);
	return found;
}
