/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Faults that last, and belong to no cable. While one is raised it is in the status, and so in the
 * metrics, `trapguard status` and `trapguard doctor`. A new one needs only a kind and a name in
 * record/status.h. For any thread; no other lock is taken under this one.
 */
#ifndef SERVICE_WARNINGS_H
#define SERVICE_WARNINGS_H

#include <pthread.h>

#include "record/status.h"

/* Zeroed at first, but for its lock. */
struct tg_warnings {
	pthread_mutex_t lock;
	struct tg_warning list[TG_WARNING_KINDS]; /* `since` is by tg_now(), and 0 while cleared */
};

/*
 * It shows after `delay`, unless it is cleared first; so a thread can announce its own hang.
 * Raising it again changes its words, and does not put it off.
 */
__attribute__((format(printf, 5, 6))) void tg_warnings_raise(struct tg_warnings *warnings,
							     enum tg_warning_kind kind,
							     tg_time delay, const char *advice,
							     const char *format, ...);
void tg_warnings_clear(struct tg_warnings *warnings, enum tg_warning_kind kind);

/* False unless it shows. The copy's time is since 1970. */
bool tg_warnings_get(struct tg_warnings *warnings, enum tg_warning_kind kind,
		     struct tg_warning *copy);

/* Adds all that show. */
void tg_warnings_read(struct tg_warnings *warnings, struct tg_status *status);

#endif
