/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Whether the running OpenSM is the one that we were compiled for. */
#ifndef PLUGIN_OSM_LAYOUT_H
#define PLUGIN_OSM_LAYOUT_H

#include "plugin/osm/osm.h"

#include <stdbool.h>

/* Writes nothing to OpenSM's structures. If they are not as expected, it logs why. */
bool tg_layout_check(osm_opensm_t *osm);

#endif
