/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Puts the core around the steps of OpenSM's routing engines. */
#ifndef PLUGIN_HOOKS_ENGINES_H
#define PLUGIN_HOOKS_ENGINES_H

#include "plugin/state.h"

/* For OpenSM's sweeper, since the engines are set up after the plugins. */
void tg_engines_hook(struct tg_plugin *plugin);

/* As in struct tg_table_ops. OpenSM's own builder of trees has no hook, so ours stands in for it.
 */
void tg_engines_hand_over_trees(void *plugin, bool wanted);

#endif
