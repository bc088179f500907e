/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The other subnet managers, as OpenSM last read them. The caller holds the subnet lock. */
#ifndef PLUGIN_OSM_MANAGERS_H
#define PLUGIN_OSM_MANAGERS_H

#include "plugin/osm/osm.h"

#include "record/status.h"

/* Fills in `other_sms`, as far as there is room. */
void tg_managers_list(osm_subn_t *subnet, struct tg_status *status);

/* Brings their GUIDs up to date. One that has left the subnet stays, as its link may return. */
void tg_managers_recall(osm_subn_t *subnet, uint64_t guids[TG_MOST_SMS]);

#endif
