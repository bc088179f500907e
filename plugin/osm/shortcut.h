/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Stands before the two callbacks of OpenSM's port. Answers to our own SMPs end here, and so do
 * our traps whenever the subnet lock is free. That spares each a trip through OpenSM's dispatcher,
 * which costs more than the rest together and is the queue in which SA requests wait.
 */
#ifndef PLUGIN_OSM_SHORTCUT_H
#define PLUGIN_OSM_SHORTCUT_H

#include "plugin/osm/wire.h"

struct tg_shortcut {
	struct tg_wire *wire;
	/* Takes the SMP if it is one of our traps and that needs no waiting. The caller frees it.
	 */
	bool (*try_take)(void *context, const osm_madw_t *madw);
	void *context;
	struct tg_wakeup *wakeup; /* it rings when one of OpenSM's own SMPs gets no answer */
};

/* For OpenSM's sweeper, once the port is bound. False if its bind handle is not as we know it. */
bool tg_shortcut_install(osm_opensm_t *osm, const struct tg_shortcut *to);

/* When one of OpenSM's own SMPs last got no answer, or 0. */
tg_time tg_shortcut_failed_at(void);

#endif
