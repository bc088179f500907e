// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/control/place.h"

#include <glib.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_private(const char *folder)
{
	struct stat info;

	return lstat(folder, &info) == 0 && S_ISDIR(info.st_mode) && info.st_uid == geteuid() &&
	       !(info.st_mode & (S_IWGRP | S_IWOTH));
}

static G_GNUC_PRINTF(3, 4) void set(struct tg_place *place, bool per_user, const char *format, ...)
{
	va_list arguments;

	place->per_user = per_user;
	va_start(arguments, format);
	g_vsnprintf(place->folder, sizeof(place->folder), format, arguments);
	va_end(arguments);
}

size_t tg_places(struct tg_place places[TG_PLACES])
{
	const char *chosen = getenv("TRAPGUARD_RUN_DIR"), *runtime = getenv("XDG_RUNTIME_DIR");
	size_t count = 0;

	if (chosen && *chosen) {
		set(&places[count++], false, "%s", chosen);
		return count;
	}
	set(&places[count++], false, "/run/trapguard");
	if (runtime && *runtime == '/' && is_private(runtime))
		set(&places[count++], true, "%s/trapguard", runtime);
	set(&places[count++], true, "/tmp/trapguard-%u", geteuid());
	return count;
}

bool tg_place_is_safe(const struct tg_place *place)
{
	return !place->per_user || is_private(place->folder);
}

bool tg_socket_address(struct sockaddr_un *address, const char *path)
{
	*address = (struct sockaddr_un){ .sun_family = AF_UNIX };
	return g_strlcpy(address->sun_path, path, sizeof(address->sun_path)) <
	       sizeof(address->sun_path);
}
