/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Sends the Reports that the outbox releases, and finds out what became of them. For our threads.
 */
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

#endif
