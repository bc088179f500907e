/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The plugin's state, and who may touch it.
 *
 * The hook runs on OpenSM's dispatcher threads, and report() on its sweeper. Both only note things
 * under `lock` and wake the worker, which does the rest. OpenSM's subnet lock is taken before
 * `lock`, never after it, and nothing that can block is done under `lock`.
 */
#ifndef PLUGIN_PLUGIN_H
#define PLUGIN_PLUGIN_H

#include "plugin/osm.h"

#include <pthread.h>
#include <time.h>

#include "config/options.h"
#include "trap/event.h"
#include "trap/outbox.h"
#include "trap/policy.h"
#include "trap/sweeps.h"

/* What became of a trap. */
enum tg_fate {
	TG_FATE_REPORTED = TG_REPORTED,
	TG_FATE_HELD_BACK = TG_HELD_BACK,
	TG_FATE_UNTRACKED = TG_UNTRACKED,
	TG_FATE_UNKNOWN_LID,
	TG_FATE_FOREIGN,
	TG_FATE_NO_SUCH_PORT,
	TG_FATES,
};

/* A trap that acts on no port. */
struct tg_reject {
	struct tg_notice notice;
	uint16_t sender;
	enum tg_fate fate;
	uint64_t total;
};

#define TG_REJECT_BURST 5

struct tg_plugin {
	osm_opensm_t *osm;
	pthread_t worker;
	cl_disp_msgid_t failure_id;

	pthread_mutex_t lock;
	pthread_cond_t wake;
	/* Under `lock`: */
	struct tg_options options;
	struct tg_ledger *ledger;
	struct tg_sweeps sweeps;
	uint64_t fates[TG_FATES];
	struct tg_limiter reject_limit;
	struct tg_reject rejects[TG_REJECT_BURST];
	unsigned int reject_count;
	uint32_t failures[TG_FLIGHT_RECORDS]; /* TIDs */
	unsigned int failure_count;
	uint32_t sweeps_begun;
	uint32_t sweeps_ended; /* sweeps_begun, as it was when the last one ended */
	bool was_standby;
	bool woken;
	bool stopping;

	/* The sweeper's own: */
	bool has_marks;

	/* The worker's own: */
	struct tg_outbox *outbox;
	struct tg_outages *outages;
	bool master;
	tg_time pruned_at;
	struct tg_limiter log_limit;
	uint64_t unlogged;
};

static inline tg_time tg_now(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * TG_SEC + now.tv_nsec;
}

static inline void tg_lock(struct tg_plugin *plugin)
{
	pthread_mutex_lock(&plugin->lock);
}

static inline void tg_unlock(struct tg_plugin *plugin)
{
	pthread_mutex_unlock(&plugin->lock);
}

/* Unlocks first, so that the worker does not wake only to wait for the lock. */
static inline void tg_unlock_and_wake(struct tg_plugin *plugin)
{
	bool asleep = !plugin->woken;

	plugin->woken = true;
	tg_unlock(plugin);
	if (asleep)
		pthread_cond_signal(&plugin->wake);
}

/* For a walk through the ledger that never keeps the hook waiting. */
static inline uint32_t tg_port_count(struct tg_plugin *plugin)
{
	uint32_t count;

	tg_lock(plugin);
	count = plugin->ledger->count;
	tg_unlock(plugin);
	return count;
}

static inline struct tg_port tg_port_at(struct tg_plugin *plugin, uint32_t slot)
{
	struct tg_port port;

	tg_lock(plugin);
	port = plugin->ledger->ports[slot];
	tg_unlock(plugin);
	return port;
}

/* Under `lock`. The policy is read afresh each time, since SIGHUP changes it. */
static inline struct tg_rules tg_rules_of(const struct tg_plugin *plugin)
{
	return (struct tg_rules){
		.report_interval = plugin->options.report_interval,
		.babbling_port_policy = plugin->osm->subn.opt.babbling_port_policy,
	};
}

#endif
