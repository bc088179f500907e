/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The ledger and the options, which every thread comes to, behind their lock; and our threads'
 * bells. Nothing that can block is done under that lock, and OpenSM's subnet lock comes before it.
 */
#ifndef PLUGIN_CORE_H
#define PLUGIN_CORE_H

#include "plugin/log.h"

#include "cable/ledger.h"
#include "config/options.h"
#include "plugin/osm/directory.h"
#include "service/clock.h"
#include "service/thread.h"

/* NULL without memory. */
struct tg_core *tg_core_new(osm_opensm_t *osm, struct tg_log *log,
			    const struct tg_options *options);
void tg_core_free(struct tg_core *core);

osm_opensm_t *tg_core_osm(const struct tg_core *core);
struct tg_log *tg_core_log(const struct tg_core *core);
struct tg_directory *tg_core_directory(const struct tg_core *core);

/* The only way to the ledger, which must not be kept beyond the unlock. */
struct tg_ledger *tg_core_lock(struct tg_core *core);
void tg_core_unlock(struct tg_core *core);

/* The same with the subnet lock too, for our own threads. Leaving tells of what has changed. */
struct tg_ledger *tg_core_enter(struct tg_core *core);
void tg_core_leave(struct tg_core *core);

/* Publishes the ledger's events, and passes on a new revision or wish. With no lock held. */
void tg_core_tell(struct tg_core *core);

/* Only the events, in the middle of many changes. */
void tg_core_tell_events(struct tg_core *core);

void tg_core_options(struct tg_core *core, struct tg_options *options);
void tg_core_configure(struct tg_core *core, const struct tg_options *options);

/* From now on as with the option `observe`, whatever that says. */
void tg_core_observe_for_good(struct tg_core *core);

/* Without the lock, for the path of every trap. */
bool tg_core_is_observing(const struct tg_core *core);

/* Reads the entries of `protect` that match no port, and then sets them unless `new` is NULL. */
void tg_core_unmatched(struct tg_core *core, char old[TG_LIST_SIZE], const char *new);

/* Any thread may wake the worker, and does not block. */
void tg_core_wake(struct tg_core *core);

enum tg_sleeper {
	TG_WORKER,
	TG_ROUTER,
	TG_SLEEPERS,
};

struct tg_wakeup *tg_core_wakeup(struct tg_core *core, enum tg_sleeper sleeper);
void tg_core_sleep(struct tg_core *core, enum tg_sleeper sleeper, tg_time deadline);

#endif
