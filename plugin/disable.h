/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Switches links off, and sees it through. Under the work lock and the subnet lock. */
#ifndef PLUGIN_DISABLE_H
#define PLUGIN_DISABLE_H

#include "plugin/plugin.h"

/* Starts to disable the port's link if the guards allow it, or says which did not. */
enum tg_hold tg_disable_begin(struct tg_plugin *plugin, const struct tg_source *source,
			      const char *reason, bool ordered);

/* Does the work's part in a disable: to consider it, send it, confirm it or give it up. */
void tg_disable_work(struct tg_plugin *plugin, const struct tg_port *port);

#endif
