/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The thread that carries out what the ledger decides. It sleeps while there is nothing to do. */
#ifndef PLUGIN_WORKER_H
#define PLUGIN_WORKER_H

#include "plugin/act/reports.h"
#include "plugin/act/smps.h"
#include "plugin/act/sweeps.h"
#include "plugin/sense/discovery.h"
#include "plugin/sense/link-traps.h"
#include "plugin/sense/perfmgr.h"
#include "plugin/sense/readings.h"
#include "plugin/sense/traps.h"
#include "plugin/serve/copies.h"
#include "plugin/steer/router.h"

/* What it gives turns to. */
struct tg_parts {
	struct tg_log *log;
	struct tg_core *core;
	struct tg_traps *traps;
	struct tg_link_traps *link_traps;
	struct tg_discovery *discovery;
	struct tg_readings *readings;
	struct tg_audits *audits;
	struct tg_perfmgr *perfmgr;
	struct tg_reports *reports;
	struct tg_wire *wire;
	struct tg_smps *smps;
	struct tg_sweeper *sweeper;
	struct tg_routing *routing;
	struct tg_copies *copies;
	struct tg_router *router; /* it has a thread of its own, which stops with the worker */
};

/* NULL if it cannot be started. */
struct tg_worker *tg_worker_start(const struct tg_parts *parts);

/*
 * For OpenSM's sweeping thread: the worker is to stop when that thread ends. OpenSM waits for that
 * at exit before it unbinds its port or deletes any plugin, so the worker never meets either.
 */
void tg_worker_end_with_caller(struct tg_worker *worker);

/* Stops it if it still runs. */
void tg_worker_free(struct tg_worker *worker);

#endif
