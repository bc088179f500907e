/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Sends the outbox's Reports, and finds out what became of them. For our own threads. */
#ifndef PLUGIN_REPORTS_H
#define PLUGIN_REPORTS_H

#include "plugin/state.h"

/* NULL without memory. */
struct tg_reports *tg_reports_new(struct tg_core *core, osm_opensm_t *osm);
void tg_reports_free(struct tg_reports *reports);

/* Asks the dispatcher for failed Reports. This cannot be undone, so it comes last. */
bool tg_reports_register(struct tg_reports *reports);

/* As in struct tg_report_ops. */
void tg_reports_post(void *plugin, const struct tg_work *work);
void tg_reports_drop_all(void *plugin);
tg_time tg_reports_run(void *plugin);
void tg_reports_configure(void *plugin, const struct tg_options *options);

/* With the subnet lock too. With `enrol`, the subscribers are updated first. */
const struct tg_outbox *tg_reports_lock(struct tg_reports *reports, bool enrol);
void tg_reports_unlock(struct tg_reports *reports);

/* As `status` in struct tg_sm_ops, and `subscribers` in struct tg_report_ops. */
void tg_status_of_sm(void *context, struct tg_status *status);
size_t tg_status_subscribers(void *context, uint32_t *cursor, struct tg_subscriber_record *rows,
			     size_t room);

#endif
