/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Sends what the outbox releases, and finds out what became of it. For our own threads. */
#ifndef PLUGIN_ACT_REPORTS_H
#define PLUGIN_ACT_REPORTS_H

#include "plugin/core.h"

#include "trap/outbox.h"

/* NULL without memory. */
struct tg_reports *tg_reports_new(struct tg_core *core, const struct tg_options *options);
void tg_reports_free(struct tg_reports *reports);
void tg_reports_configure(struct tg_reports *reports, const struct tg_options *options);

/* Asks the dispatcher for failed Reports. This cannot be undone, so it comes last. */
bool tg_reports_register(struct tg_reports *reports);

/* Queues a notice for each subscriber that asked for it. */
void tg_reports_post(struct tg_reports *reports, const struct tg_source *source,
		     struct tg_item item, unsigned int copies);

/* Drops all that wait. */
void tg_reports_drop_all(struct tg_reports *reports);

/* For the worker. Returns when it should run again. */
tg_time tg_reports_run(struct tg_reports *reports);

typedef void tg_outbox_fn(const struct tg_outbox *outbox, void *data);

/* Calls `read` under the subnet lock. With `enrol`, the subscribers are updated first. */
void tg_reports_read(struct tg_reports *reports, bool enrol, tg_outbox_fn *read, void *data);

#endif
