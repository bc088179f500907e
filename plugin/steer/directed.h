/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * OpenSM reaches each node by the directed route that discovery happened to find, until its next
 * discovery. A flapping link causes none, so those routes are taken off it.
 */
#ifndef PLUGIN_STEER_DIRECTED_H
#define PLUGIN_STEER_DIRECTED_H

#include "plugin/steer/model.h"

/* Whether there are links to take them off, which this model has not been through yet. */
bool tg_directed_are_stale(const struct tg_model *model);

/* The caller holds the subnet lock for writing, and no discovery is under way. */
void tg_directed_mend(struct tg_model *model, osm_subn_t *subnet);

#endif
