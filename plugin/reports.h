/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Sends what the outbox releases, and finds out what became of it. For the worker. */
#ifndef PLUGIN_REPORTS_H
#define PLUGIN_REPORTS_H

#include "plugin/plugin.h"

/* Asks the dispatcher for failed Reports. This cannot be undone, so it comes last. */
bool tg_reports_register(struct tg_plugin *plugin);

struct tg_outbox_limits tg_reports_limits(const struct tg_plugin *plugin);

/* Queues the work's Reports, and shows them to the other plugins. Under the subnet lock. */
void tg_reports_post(struct tg_plugin *plugin, const struct tg_work *work);

/* Returns when it should run again. */
tg_time tg_reports_run(struct tg_plugin *plugin);

#endif
