// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/file-lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "service/file.h"

#define MODE 0600 /* or anybody could hold it */

static bool is_in_place(const struct tg_file_lock *lock)
{
	struct stat ours, named;

	return !fstat(lock->fd, &ours) && !lstat(lock->path, &named) &&
	       ours.st_dev == named.st_dev && ours.st_ino == named.st_ino;
}

void tg_file_lock_drop(struct tg_file_lock *lock)
{
	if (lock->held && is_in_place(lock))
		unlink(lock->path);
	if (lock->held)
		close(lock->fd);
	g_free(lock->path);
	*lock = (struct tg_file_lock){ 0 };
}

static void try_lock(struct tg_file_lock *lock)
{
	lock->fd = tg_file_open(lock->path, O_RDWR | O_CREAT, MODE);
	if (lock->fd < 0)
		return;
	lock->held = !flock(lock->fd, LOCK_EX | LOCK_NB);
	lock->refused = !lock->held && errno == EWOULDBLOCK;
	if (!lock->held)
		close(lock->fd);
}

int tg_file_lock_take(struct tg_file_lock *lock, const char *path)
{
	g_autofree char *name = *path ? g_strconcat(path, ".lock", NULL) : NULL;

	if (g_strcmp0(name, lock->path) || (lock->held && !is_in_place(lock))) {
		tg_file_lock_drop(lock);
		lock->path = g_steal_pointer(&name);
	}
	if (lock->path && !lock->held && !lock->refused)
		try_lock(lock);
	return lock->refused ? -TG_ETAKEN : 0;
}
