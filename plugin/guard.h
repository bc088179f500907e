/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Whether a link can be spared. Under the work lock and the subnet lock. */
#ifndef PLUGIN_GUARD_H
#define PLUGIN_GUARD_H

#include "plugin/plugin.h"

/* An operator's order is not held to max_disables or dry_run, and is held to all the rest. */
enum tg_hold tg_guard_check(struct tg_plugin *plugin, const struct tg_cable *cable, bool ordered);

/* The budget that the policy is drawing on: dry_run has its own. */
struct tg_budget *tg_guard_budget(struct tg_plugin *plugin);

#endif
