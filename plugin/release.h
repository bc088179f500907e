/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Brings links back: on an order, after a quiet time, or because somebody else has enabled them. */
#ifndef PLUGIN_RELEASE_H
#define PLUGIN_RELEASE_H

#include "plugin/outages.h"
#include "plugin/plugin.h"

/* All under the work lock. */

void tg_release_begin(struct tg_outage *outage, bool ordered);

/* When the link will be released automatically, or TG_NEVER. */
tg_time tg_release_due(struct tg_plugin *plugin, const struct tg_outage *outage);

/* Ends the port's run and returns what the ledger has of it, which may be nothing. */
struct tg_port tg_release_run_of(struct tg_plugin *plugin, const struct tg_end *end);

/* For the worker. Returns when it should run again. */
tg_time tg_release_run(struct tg_plugin *plugin);

#endif
