/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Each time an output thread wakes, it makes one pass over its outputs. Each does what is due, and
 * returns 0 or a negative errno value. After a failure it carries on where it was.
 *
 * The thread calls the backend only under `lock`. One that hangs on a disk cannot be joined, and
 * may wake when the plugin is gone, so its lock is then held until OpenSM exits.
 */
#ifndef SERVICE_PASS_H
#define SERVICE_PASS_H

#include <stdatomic.h>

#include "service/backend.h"
#include "service/file-lock.h"

#define TG_RETRY_GAP (2 * TG_SEC)

enum tg_output {
	TG_OUTPUT_STATE,
	TG_OUTPUT_SYSLOG,
	TG_OUTPUT_JOURNAL,
	TG_OUTPUT_HISTORY,
	TG_OUTPUT_METRICS,
	TG_OUTPUT_PLAN, /* which is read, but needs a thread that may wait for a disk too */
	TG_OUTPUTS,
};

struct tg_pass {
	pthread_mutex_t lock;
	const struct tg_backend *backend;
	struct tg_options options;
	tg_time now;
	tg_time next; /* when the next pass is wanted */
	uint64_t latest; /* the last event of this pass */
	bool urgent; /* nothing is put off: the options are new, or OpenSM exits */
	const char *place; /* the running output says here where it writes */
	struct tg_file_lock *file_lock; /* that of the running output */
	atomic_bool *failing; /* by output, those of other threads too */
};

typedef int tg_output_fn(void *data, struct tg_pass *pass);

#define TG_LOCKED(pass, statement)                   \
	do {                                         \
		pthread_mutex_lock(&(pass)->lock);   \
		statement;                           \
		pthread_mutex_unlock(&(pass)->lock); \
	} while (0)

#define TG_CALL_BACKEND(pass, function, ...) \
	TG_LOCKED(pass, (pass)->backend->function((pass)->backend->context, __VA_ARGS__))

#define tg_pass_complain(pass, ...) \
	TG_LOCKED(pass, tg_backend_say((pass)->backend, TG_EVENT_ERROR, __VA_ARGS__))

static inline void tg_pass_wake_at(struct tg_pass *pass, tg_time time)
{
	pass->next = tg_earlier(pass->next, time);
}

static inline void tg_pass_read_latest(struct tg_pass *pass)
{
	TG_LOCKED(pass, pass->latest = tg_recent_latest(pass->backend->recent));
}

const char *tg_output_name(unsigned int value);

/* An output that writes a file begins with this, and leaves the file alone if it fails. */
int tg_pass_lock_file(struct tg_pass *pass, const char *path);

/* Renames the file to PATH.KIND, and publishes that. `why` may be NULL. */
int tg_pass_set_aside(struct tg_pass *pass, enum tg_output output, const char *kind,
		      const char *why);

/* As tg_recent_next(), but false once `after` has reached the last event of this pass. */
bool tg_pass_next_event(struct tg_pass *pass, uint64_t after, struct tg_event *event);

#endif
