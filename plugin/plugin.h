/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The plugin's state, and who may touch it.
 *
 * The hook runs on OpenSM's dispatcher threads, and report() on its sweeper. Both only note things
 * under `lock` and wake the worker, which does the rest under `work_lock`. The services' threads
 * take that too, for a moment at a time; OpenSM's threads never do.
 *
 * The order is `work_lock`, OpenSM's subnet lock, `lock`. Nothing that can block is done under
 * `lock`.
 */
#ifndef PLUGIN_PLUGIN_H
#define PLUGIN_PLUGIN_H

#include "plugin/osm.h"

#include <pthread.h>

#include "plugin/clock.h"
#include "plugin/inband.h"
#include "service/services.h"
#include "trap/policy.h"
#include "trap/sweeps.h"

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
	tg_time started;
	struct tg_services services;
	struct tg_inband inband;
	struct tg_options options; /* changed under both of our locks, so either will do */

	pthread_mutex_t lock;
	pthread_cond_t wake;
	/* Under `lock`: */
	struct tg_ledger *ledger;
	struct tg_sweeps sweeps;
	uint64_t fates[TG_FATES];
	struct tg_limiter reject_limit;
	struct tg_reject rejects[TG_REJECT_BURST];
	unsigned int reject_count;
	uint32_t failures[TG_FLIGHT_RECORDS]; /* TIDs */
	unsigned int failure_count;
	bool was_standby;
	bool woken;
	bool stopping;

	/* The sweeper's own: */
	bool has_marks;

	pthread_mutex_t work_lock;
	/* Under `work_lock`: */
	struct tg_outbox *outbox;
	struct tg_outages *outages;
	bool master;
	tg_time pruned_at;
	struct tg_limiter log_limit;
	uint64_t unlogged;
};

/* Takes the work lock and the subnet lock. */
static inline void tg_enter(struct tg_plugin *plugin)
{
	pthread_mutex_lock(&plugin->work_lock);
	cl_plock_acquire(&plugin->osm->lock);
}

static inline void tg_leave(struct tg_plugin *plugin)
{
	cl_plock_release(&plugin->osm->lock);
	pthread_mutex_unlock(&plugin->work_lock);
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

static inline void tg_wake(struct tg_plugin *plugin)
{
	tg_lock(plugin);
	tg_unlock_and_wake(plugin);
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

/* A copy of the ledger's entry, or a blank one if the port has none. */
static inline struct tg_port tg_port_of(struct tg_plugin *plugin, const struct tg_end *end)
{
	struct tg_port port = { .source = {
					.guid = end->guid, .lid = end->lid, .port = end->port } };
	const struct tg_port *entry;

	tg_lock(plugin);
	entry = tg_ledger_find(plugin->ledger, end->guid, end->port);
	if (entry)
		port = *entry;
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
