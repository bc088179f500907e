/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * One writer for a file. The lock is on PATH.lock, as the file itself is replaced or rotated.
 * Debian starts an OpenSM for each port, and all read one opensm.conf.
 */
#ifndef SERVICE_FILE_LOCK_H
#define SERVICE_FILE_LOCK_H

#include <errno.h>
#include <stdbool.h>

#define TG_ETAKEN EUSERS

/* Zeroed at first. */
struct tg_file_lock {
	char *path; /* of the lock, or NULL */
	int fd;
	bool held;
	bool refused;
};

/*
 * Locks the path in place of the last one; an empty one locks nothing. -TG_ETAKEN stays for as
 * long as the path does, or two writers would swap at each restart. Any other failure is left for
 * the writing itself to meet.
 */
int tg_file_lock_take(struct tg_file_lock *lock, const char *path);
void tg_file_lock_drop(struct tg_file_lock *lock);

#endif
