/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The right to write a file, as a lock on PATH.lock: the file itself is replaced or rotated. Debian
 * starts an OpenSM for each port, and all read one opensm.conf.
 */
#ifndef SERVICE_CLAIM_H
#define SERVICE_CLAIM_H

#include <errno.h>
#include <stdbool.h>

#define TG_ETAKEN EUSERS

/* Zeroed at first. */
struct tg_claim {
	char *lock; /* the lock's path, or NULL */
	int fd;
	bool held;
	bool refused;
};

/*
 * Claims the path in place of the last one; an empty one claims nothing. -TG_ETAKEN stays for as
 * long as the path does, or two writers would swap at each restart. Any other failure is left for
 * the writing itself to meet.
 */
int tg_claim_take(struct tg_claim *claim, const char *path);
void tg_claim_drop(struct tg_claim *claim);

#endif
