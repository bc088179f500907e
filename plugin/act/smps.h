/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Sends the SMPs that the probes ask for, and brings their answers. They go through OpenSM's port
 * but not its queue, where a sweep can have tens of thousands waiting.
 */
#ifndef PLUGIN_ACT_SMPS_H
#define PLUGIN_ACT_SMPS_H

#include "plugin/core.h"

/* NULL without memory. */
struct tg_smps *tg_smps_new(struct tg_core *core);
void tg_smps_free(struct tg_smps *smps);

/* As the plugin is created, for good, and after other hooks: they are not to see our answers. */
void tg_smps_hook(struct tg_smps *smps);

/* For the worker. Returns when it should run again. */
tg_time tg_smps_run(struct tg_smps *smps);

#endif
