// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/control/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <grp.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <unistd.h>

#include "service/control/place.h"
#include "service/file.h"

#define BACKLOG 128
#define MOST_SOCKETS 64 /* in one folder */
#define LOCK_TRIES 100
#define LOCK_PAUSE_US 10000
#define SOCKET_TYPE (SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC)

/*
 * Between bind() and listen() a socket looks stale, so OpenSMs that start together take turns.
 * Anyone can hold this lock, so it is never waited for long. Returns a descriptor, or -1.
 */
static int lock_folder_of(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	for (int i = 0; fd >= 0 && i < LOCK_TRIES; i++) {
		if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
			break;
		g_usleep(LOCK_PAUSE_US);
	}
	return fd;
}

/* This and the next few return 0 or an errno value. */
static int remove_if_stale(const struct sockaddr_un *address)
{
	struct stat info;
	bool stale;
	int fd;

	if (lstat(address->sun_path, &info) != 0)
		return errno == ENOENT ? 0 : errno;
	if (!S_ISSOCK(info.st_mode))
		return EEXIST;
	fd = socket(AF_UNIX, SOCKET_TYPE, 0);
	if (fd < 0)
		return errno;
	stale = connect(fd, (const struct sockaddr *)address, sizeof(*address)) != 0 &&
		errno == ECONNREFUSED;
	close(fd);
	return stale && unlink(address->sun_path) == 0 ? 0 : EADDRINUSE;
}

static int start_listening(struct tg_listener *listener)
{
	const struct sockaddr_un *address = &listener->address;
	int error;

	listener->fd = socket(AF_UNIX, SOCKET_TYPE, 0);
	if (listener->fd < 0)
		return errno;
	/* Linux gives the file the socket's own mode, so it is never open to others. */
	if (fchmod(listener->fd, 0600) == 0 &&
	    bind(listener->fd, (const struct sockaddr *)address, sizeof(*address)) == 0 &&
	    lstat(address->sun_path, &listener->file) == 0 && listen(listener->fd, BACKLOG) == 0)
		return 0;
	error = errno;
	close(listener->fd);
	listener->fd = -1;
	return error;
}

static int open_at(struct tg_listener *listener, const char *path)
{
	int lock, error;

	if (!tg_socket_address(&listener->address, path))
		return ENAMETOOLONG;
	lock = lock_folder_of(path);
	error = remove_if_stale(&listener->address);
	if (!error)
		error = start_listening(listener);
	if (lock >= 0)
		close(lock);
	return error;
}

/* Whatever OpenSM's umask is: a group must be able to reach its socket. */
static void make_folder(const char *folder, mode_t mode)
{
	if (mkdir(folder, mode) == 0)
		chmod(folder, mode);
}

static int open_in(struct tg_listener *listener, const struct tg_place *place, const char *name)
{
	int error = EADDRINUSE;

	make_folder(place->folder, place->per_user ? 0700 : 0755);
	if (!tg_place_is_safe(place))
		return EACCES;
	for (int i = 1; i <= MOST_SOCKETS && (error == EADDRINUSE || error == EEXIST); i++) {
		g_autofree char *number = i > 1 ? g_strdup_printf("-%d", i) : g_strdup("");
		g_autofree char *path =
			g_strconcat(place->folder, "/", name, number, TG_SOCKET_SUFFIX, NULL);

		error = open_at(listener, path);
	}
	return error;
}

static const char *why(int error)
{
	if (error == EADDRINUSE)
		return "another process is using it";
	return error == EEXIST ? "something that is not a socket is there" : g_strerror(error);
}

static bool open_by_default(struct tg_listener *listener, const struct tg_backend *backend)
{
	struct tg_place places[TG_PLACES];
	const size_t count = tg_places(places);
	int error = 0;

	for (size_t i = 0; i < count; i++) {
		error = open_in(listener, &places[i], backend->watch_options ? "watch" : "opensm");
		if (!error)
			return true;
	}
	tg_backend_say(backend, TG_EVENT_ERROR, "cannot make a socket in %s: %s",
		       places[count - 1].folder, why(error));
	return false;
}

/* If the path cannot be had, the usual place keeps this OpenSM within the operator's reach. */
static bool open_as_named(struct tg_listener *listener, const struct tg_backend *backend,
			  const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	int error;

	make_folder(folder, 0755);
	error = open_at(listener, path);
	if (!error)
		return true;
	tg_backend_say(backend, TG_EVENT_ERROR, "cannot make the socket %s: %s", path, why(error));
	if (!open_by_default(listener, backend))
		return false;
	tg_backend_say(backend, TG_EVENT_OPTION, "the socket is %s instead",
		       listener->address.sun_path);
	return true;
}

static void open_to_group(struct tg_listener *listener, const struct tg_backend *backend,
			  const char *name)
{
	const char *path = listener->address.sun_path, *failure = NULL;

	if (!tg_group_find(name, &listener->group))
		failure = "no such group";
	else if (lchown(path, (uid_t)-1, listener->group) != 0 ||
		 fchmodat(AT_FDCWD, path, 0660, AT_SYMLINK_NOFOLLOW) != 0)
		failure = g_strerror(errno);
	listener->has_group = !failure;
	if (failure)
		tg_backend_say(backend, TG_EVENT_ERROR,
			       "the socket cannot be opened to group %s: %s", name, failure);
}

bool tg_listener_open(struct tg_listener *listener, const struct tg_backend *backend,
		      const struct tg_options *options)
{
	*listener = (struct tg_listener){ .fd = -1 };
	if (options->socket[0] ? !open_as_named(listener, backend, options->socket) :
				 !open_by_default(listener, backend))
		return false;
	if (options->socket_group[0])
		open_to_group(listener, backend, options->socket_group);
	return true;
}

void tg_listener_close(struct tg_listener *listener)
{
	struct stat now;

	if (listener->fd < 0)
		return;
	/* The path may be another's by now. The open socket keeps our inode from being reused. */
	if (lstat(listener->address.sun_path, &now) == 0 && now.st_dev == listener->file.st_dev &&
	    now.st_ino == listener->file.st_ino)
		unlink(listener->address.sun_path);
	close(listener->fd);
	listener->fd = -1;
}

static bool peer_is_in(int fd, gid_t group)
{
	g_autofree gid_t *groups = NULL;
	socklen_t size = 0;

	/* With no room, it fails and says how much is needed. */
	getsockopt(fd, SOL_SOCKET, SO_PEERGROUPS, NULL, &size);
	groups = g_try_malloc(size);
	if (!groups || getsockopt(fd, SOL_SOCKET, SO_PEERGROUPS, groups, &size) != 0)
		return false;
	for (size_t i = 0; i < size / sizeof(*groups); i++)
		if (groups[i] == group)
			return true;
	return false;
}

bool tg_listener_admits(const struct tg_listener *listener, int fd, uint32_t *uid)
{
	struct ucred peer;
	socklen_t size = sizeof(peer);

	if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0)
		return false;
	*uid = peer.uid;
	if (peer.uid == 0 || peer.uid == geteuid())
		return true;
	return listener->has_group &&
	       (peer.gid == listener->group || peer_is_in(fd, listener->group));
}
