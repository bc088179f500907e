// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Takes the error counters that OpenSM's perfmgr has read. Its own differences are of no use: the
 * first is a counter's whole history, and when one counter falls, all the others look new.
 */
#include "plugin/hooks/hooks.h"

#include "service/clock.h"

#ifdef ENABLE_OSM_PERF_MGR
bool tg_perfmgr_is_on(const osm_opensm_t *osm)
{
	return osm->perfmgr.osm == osm && osm->perfmgr.state == PERFMGR_STATE_ENABLED;
}

static bool read_counts(const osm_opensm_t *osm, struct tg_port_id id, struct tg_counts *counts)
{
	const cl_qmap_t *nodes = osm->perfmgr.osm == osm ? &osm->perfmgr.db->pc_data : NULL;
	const cl_map_item_t *item = nodes ? cl_qmap_get(nodes, id.guid) : NULL;
	const perfmgr_db_err_reading_t *read;

	if (!item || item == cl_qmap_end(nodes) ||
	    id.number >= ((const db_node_t *)item)->num_ports)
		return false;
	read = &((const db_node_t *)item)->ports[id.number].err_previous;
	*counts = (struct tg_counts){ tg_now(),
				      { [TG_ERRORS_SYMBOL] = read->symbol_err_cnt,
					[TG_ERRORS_RECOVERY] = read->link_err_recover,
					[TG_ERRORS_RECEIVE] = read->rcv_err },
				      read->link_downed };
	return true;
}
#else
bool tg_perfmgr_is_on(G_GNUC_UNUSED const osm_opensm_t *osm)
{
	return false;
}

#define read_counts(osm, id, counts) ((void)(counts), false)
#endif

void tg_perfmgr_note(struct tg_plugin *plugin, const osm_epi_pe_event_t *event)
{
	const struct tg_port_id id = { event->port_id.node_guid, event->port_id.port_num };
	struct tg_counts counts;

	if (id.guid && id.number && read_counts(plugin->osm, id, &counts))
		tg_core_counters(plugin->core, id, &counts);
}
