/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Sends the SMPs that the probes and inspections ask for, and brings their answers. */
#ifndef PLUGIN_ACT_SMPS_H
#define PLUGIN_ACT_SMPS_H

#include "plugin/core.h"
#include "plugin/osm/wire.h"

/* NULL without memory. */
struct tg_smps *tg_smps_new(struct tg_core *core, struct tg_wire *wire);
void tg_smps_free(struct tg_smps *smps);

/* For the worker. Returns when it should run again. */
tg_time tg_smps_run(struct tg_smps *smps);

#endif
