// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/connect.h"

#include <errno.h>
#include <glib.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "service/control/place.h"

#define ASK_DOCTOR "try 'trapguard doctor'"

int tg_client_dial(const char *path, int64_t patience)
{
	const struct timeval limit = { patience / G_USEC_PER_SEC, patience % G_USEC_PER_SEC };
	struct sockaddr_un address;
	int fd, error;

	if (!tg_socket_address(&address, path))
		return -ENAMETOOLONG;
	fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
	if (fd < 0)
		return -errno;
	if (setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof(limit)) == 0 &&
	    connect(fd, (struct sockaddr *)&address, sizeof(address)) == 0)
		return fd;
	error = errno;
	close(fd);
	return -error;
}

static char *explain(const char *path, int error)
{
	const char *cause = g_strerror(error);
	struct stat info;

	if (error == EACCES || error == EPERM)
		cause = "permission denied; it is for root, OpenSM's user and trapguard.socket_group";
	else if (error == EAGAIN)
		cause = "OpenSM does not answer; it may be stopped or hung";
	else if (error == ENOENT)
		cause = "no such socket; is OpenSM running, with the plugin?";
	else if (error == ECONNREFUSED && stat(path, &info) == 0 && !S_ISSOCK(info.st_mode))
		cause = "it is not a socket";
	else if (error == ECONNREFUSED)
		cause = "the OpenSM that made it is no longer running";
	return g_strdup_printf("cannot connect to %s: %s (" ASK_DOCTOR ")", path, cause);
}

struct search {
	int64_t patience;
	int fd;
	unsigned int live;
	GString *list; /* of the live ones */
	char *failure; /* with one that may be live */
};

static void try_socket(struct search *search, const char *path)
{
	const int fd = tg_client_dial(path, search->patience);
	struct ucred peer;

	if (fd == -ECONNREFUSED || fd == -ENOENT)
		return;
	if (fd < 0 && !search->failure)
		search->failure = explain(path, -fd);
	/* One that hangs still counts: an order meant for it must not go to the other. */
	if (fd < 0 && fd != -EAGAIN)
		return;
	search->live++;
	g_string_append_printf(search->list, "\n  %s", path);
	if (fd < 0)
		return;
	if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) }) == 0)
		g_string_append_printf(search->list, " (pid %d)", peer.pid);
	if (search->fd >= 0)
		close(search->fd);
	search->fd = fd;
}

static void try_folder(struct search *search, const char *folder)
{
	g_autoptr(GError) error = NULL;
	g_autoptr(GDir) dir = g_dir_open(folder, 0, &error);
	const char *name;

	if (g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_ACCES) && !search->failure)
		search->failure = explain(folder, EACCES);
	while (dir && (name = g_dir_read_name(dir))) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (g_str_has_suffix(name, TG_SOCKET_SUFFIX))
			try_socket(search, path);
	}
}

static int find(int64_t patience, char **why)
{
	g_autoptr(GString) list = g_string_new(NULL);
	g_autoptr(GString) folders = g_string_new(NULL);
	struct search search = { .patience = patience, .fd = -1, .list = list };
	struct tg_place places[TG_PLACES];
	const size_t count = tg_places(places);

	for (size_t i = 0; i < count; i++) {
		g_string_append_printf(folders, "%s%s", i ? " or " : "", places[i].folder);
		if (tg_place_is_safe(&places[i]))
			try_folder(&search, places[i].folder);
	}
	if (search.live > 1) {
		*why = g_strdup_printf("%u OpenSMs are running; choose one with --socket:%s",
				       search.live, list->str);
		if (search.fd >= 0)
			close(search.fd);
		search.fd = -1;
	} else if (search.fd < 0 && search.failure) {
		*why = g_steal_pointer(&search.failure);
	} else if (search.fd < 0) {
		*why = g_strdup_printf("no OpenSM with the plugin is running: no live socket in %s "
				       "(--socket names another); " ASK_DOCTOR,
				       folders->str);
	}
	g_free(search.failure);
	return search.fd;
}

int tg_client_connect(const char *path, int64_t patience, char **why)
{
	int fd;

	if (!path)
		return find(patience, why);
	fd = tg_client_dial(path, patience);
	if (fd < 0)
		*why = explain(path, -fd);
	return MAX(fd, -1);
}
