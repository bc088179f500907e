// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/connect.h"

#include <errno.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "service/control/place.h"
#include "tools/cli/process.h"

#define TIMEOUT (20 * TG_SEC) /* OpenSM holds its lock while it computes routes */
#define RETRY_PAUSE (50 * TG_MSEC)
#define ASK_DOCTOR "try 'trapguard doctor'"

char *tg_socket_option;

const char *tg_named_socket(void)
{
	const char *path = tg_socket_option ? tg_socket_option : g_getenv("TRAPGUARD_SOCKET");

	return path && *path ? path : NULL;
}

tg_time tg_client_timeout(void)
{
	const char *text = g_getenv("TRAPGUARD_TIMEOUT");

	text = text && *text ? text : NULL;
	return tg_clamp(tg_time_option("TRAPGUARD_TIMEOUT", text, 0, TG_NEVER, TIMEOUT), TG_MSEC,
			TG_HOUR);
}

const char *tg_list_sockets(GPtrArray *paths)
{
	struct tg_place places[TG_PLACES];
	const size_t count = tg_places(places);
	const char *closed = NULL, *name;

	for (const struct tg_place *place = places; place < places + count; place++) {
		g_autoptr(GError) error = NULL;
		g_autoptr(GDir) dir =
			tg_place_is_safe(place) ? g_dir_open(place->folder, 0, &error) : NULL;

		if (!closed && g_error_matches(error, G_FILE_ERROR, G_FILE_ERROR_ACCES))
			closed = g_intern_string(place->folder);
		while (dir && (name = g_dir_read_name(dir)))
			if (g_str_has_suffix(name, TG_SOCKET_SUFFIX))
				g_ptr_array_add(paths, g_build_filename(place->folder, name, NULL));
	}
	return closed;
}

/* A stopped OpenSM's backlog fills up. Keys and signals must work while we wait for room in it. */
static int connect_patiently(int fd, const struct sockaddr_un *address)
{
	const tg_time deadline = tg_after(tg_monotonic_now(), tg_client_timeout());

	while (connect(fd, (const struct sockaddr *)address, sizeof(*address)) != 0) {
		if (errno != EAGAIN)
			return -errno;
		if (tg_monotonic_now() >= deadline || !tg_sleep(RETRY_PAUSE))
			return -EAGAIN;
	}
	return 0;
}

int tg_client_dial(const char *path, pid_t *listener)
{
	const int fd = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	struct sockaddr_un address;
	struct ucred peer = { 0 };
	int error;

	if (fd < 0)
		return -errno;
	error = tg_socket_address(&address, path) ? connect_patiently(fd, &address) : -ENAMETOOLONG;
	if (error)
		close(fd);
	else
		getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){ sizeof(peer) });
	*listener = peer.pid;
	return error ? error : fd;
}

static int cannot_connect(const char *path, int number, GError **error)
{
	const char *cause = g_strerror(number);
	struct stat info;

	if (number == EACCES || number == EPERM)
		cause = "permission denied; it is for root, OpenSM's user and trapguard.socket_group";
	else if (number == EAGAIN)
		cause = "OpenSM does not answer; it may be stopped or hung";
	else if (number == ENOENT)
		cause = "no such socket; is OpenSM running, with the plugin?";
	else if (number == ECONNREFUSED && stat(path, &info) == 0 && !S_ISSOCK(info.st_mode))
		cause = "it is not a socket";
	else if (number == ECONNREFUSED)
		cause = "the OpenSM that made it is no longer running";
	tg_set_error(error, "cannot connect to %s: %s (" ASK_DOCTOR ")", path, cause);
	return -1;
}

static int none_is_running(GError **error)
{
	struct tg_place places[TG_PLACES];
	struct tg_text folders = { "" };

	for (size_t i = 0, count = tg_places(places); i < count; i++)
		tg_text_add(&folders, " or ", "%s", places[i].folder);
	tg_set_error(
		error,
		"no OpenSM with the plugin is running, and no trapguard watch: no live socket in %s "
		"(--socket names another); " ASK_DOCTOR,
		folders.str);
	return -1;
}

static int find(GError **error)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	const char *refusing = tg_list_sockets(paths);
	struct tg_text live = { "" };
	int found = -1, cause = EACCES, count = 0;

	for (guint i = 0; i < paths->len; i++) {
		const char *path = paths->pdata[i];
		pid_t pid = 0;
		const int fd = tg_client_dial(path, &pid);

		if (fd < 0 && fd != -ECONNREFUSED && fd != -ENOENT && !refusing) {
			refusing = path;
			cause = -fd;
		}
		/* One that hangs still counts: an order meant for it must not go to the other. */
		if (fd < 0 && fd != -EAGAIN)
			continue;
		tg_text_add(&live, "\n", "%s%s", path, pid ? tg_text(" (pid %d)", pid).str : "");
		if (found >= 0)
			close(found);
		found = fd;
		count++;
	}
	if (count > 1) {
		if (found >= 0)
			close(found);
		tg_set_error(error, "%d OpenSMs are running; choose one with --socket:\n%s", count,
			     live.str);
		return -1;
	}
	if (found >= 0)
		return found;
	return refusing ? cannot_connect(refusing, cause, error) : none_is_running(error);
}

bool tg_client_has_server(void)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	bool found = tg_named_socket() || tg_list_sockets(paths);

	for (guint i = 0; !found && i < paths->len; i++) {
		const int fd = tg_client_dial(paths->pdata[i], &(pid_t){ 0 });

		found = fd != -ECONNREFUSED && fd != -ENOENT;
		if (fd >= 0)
			close(fd);
	}
	return found;
}

int tg_client_connect(GError **error)
{
	const char *path = tg_named_socket();
	int fd;

	if (!path)
		return find(error);
	fd = tg_client_dial(path, &(pid_t){ 0 });
	return fd < 0 ? cannot_connect(path, -fd, error) : fd;
}
