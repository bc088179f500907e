// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/claim.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "service/file.h"

#define MODE 0600 /* or anybody could hold it */

static bool is_in_place(const struct tg_claim *claim)
{
	struct stat ours, named;

	return !fstat(claim->fd, &ours) && !lstat(claim->lock, &named) &&
	       ours.st_dev == named.st_dev && ours.st_ino == named.st_ino;
}

void tg_claim_drop(struct tg_claim *claim)
{
	if (claim->held && is_in_place(claim))
		unlink(claim->lock);
	if (claim->held)
		close(claim->fd);
	g_free(claim->lock);
	*claim = (struct tg_claim){ 0 };
}

static void try_lock(struct tg_claim *claim)
{
	claim->fd = tg_file_open(claim->lock, O_RDWR | O_CREAT, MODE);
	if (claim->fd < 0)
		return;
	claim->held = !flock(claim->fd, LOCK_EX | LOCK_NB);
	claim->refused = !claim->held && errno == EWOULDBLOCK;
	if (!claim->held)
		close(claim->fd);
}

int tg_claim_take(struct tg_claim *claim, const char *path)
{
	g_autofree char *lock = *path ? g_strconcat(path, ".lock", NULL) : NULL;

	if (g_strcmp0(lock, claim->lock) || (claim->held && !is_in_place(claim))) {
		tg_claim_drop(claim);
		claim->lock = g_steal_pointer(&lock);
	}
	if (claim->lock && !claim->held && !claim->refused)
		try_lock(claim);
	return claim->refused ? -TG_ETAKEN : 0;
}
