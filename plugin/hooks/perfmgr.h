/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Takes the error counters that OpenSM's perfmgr has read. Its own differences are of no use: the
 * first is a counter's whole history, and when one counter falls, all the others look new.
 */
#ifndef PLUGIN_HOOKS_PERFMGR_H
#define PLUGIN_HOOKS_PERFMGR_H

#include "plugin/state.h"

/* For the thread that reports the event, which holds perfmgr's lock and so excludes the others. */
void tg_perfmgr_note(struct tg_plugin *plugin, const osm_epi_pe_event_t *event);

bool tg_perfmgr_is_on(const osm_opensm_t *osm);

#endif
