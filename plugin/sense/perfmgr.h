/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Takes the error counters that OpenSM's perfmgr has read. Its own differences are of no use: the
 * first is a counter's whole history, and when one counter falls, all the others look new.
 */
#ifndef PLUGIN_SENSE_PERFMGR_H
#define PLUGIN_SENSE_PERFMGR_H

#include "plugin/sense/audits.h"

/* NULL without memory. */
struct tg_perfmgr *tg_perfmgr_new(osm_opensm_t *osm, struct tg_audits *audits);
void tg_perfmgr_free(struct tg_perfmgr *perfmgr);

/* For the thread that reports the event, which holds perfmgr's lock: that excludes the others. */
void tg_perfmgr_note(struct tg_perfmgr *perfmgr, const osm_epi_pe_event_t *event);

bool tg_perfmgr_is_on(const osm_opensm_t *osm);

#endif
