/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Takes our traps on the thread that receives them, whenever the subnet lock is free. That spares
 * each a trip through OpenSM's dispatcher, which costs more than the rest together and is the
 * queue in which SA requests wait. Without the shortcut, the dispatcher brings them all.
 */
#ifndef PLUGIN_OSM_SHORTCUT_H
#define PLUGIN_OSM_SHORTCUT_H

#include "plugin/osm/osm.h"

#include "service/thread.h"

/* Takes the SMP if it is one of our traps and that needs no waiting. The caller frees it. */
typedef bool tg_try_fn(void *context, const osm_madw_t *madw);

/* For OpenSM's sweeper, once the port is bound. It may be repeated; unbinding undoes it. */
void tg_shortcut_install(osm_opensm_t *osm, tg_try_fn *try_take, void *context,
			 struct tg_bell *bell);
bool tg_shortcut_is_installed(void);

/* When one of OpenSM's own SMPs last got no answer, or 0. Each rings `bell`. */
tg_time tg_shortcut_failed_at(void);

#endif
