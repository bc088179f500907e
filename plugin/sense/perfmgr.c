// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/sense/perfmgr.h"

#define MOST_PORTS (1u << 18)
#define FORGOTTEN (24 * TG_HOUR) /* after which a full table gives a port's place to another */

struct baseline {
	struct tg_port_id id; /* by the node's GUID */
	struct tg_counts counts;
};

struct tg_perfmgr {
	osm_opensm_t *osm;
	struct tg_audits *audits;
	struct baseline *baselines;
	struct tg_index index;
	uint32_t count;
	uint32_t cursor; /* the next to be looked at, once the table is full */
};

struct tg_perfmgr *tg_perfmgr_new(osm_opensm_t *osm, struct tg_audits *audits)
{
	struct tg_perfmgr *perfmgr = calloc(1, sizeof(*perfmgr));

	if (!perfmgr)
		return NULL;
	perfmgr->osm = osm;
	perfmgr->audits = audits;
	perfmgr->baselines = calloc(MOST_PORTS, sizeof(*perfmgr->baselines));
	if (perfmgr->baselines && tg_index_init(&perfmgr->index, perfmgr->baselines, MOST_PORTS))
		return perfmgr;
	tg_perfmgr_free(perfmgr);
	return NULL;
}

void tg_perfmgr_free(struct tg_perfmgr *perfmgr)
{
	if (!perfmgr)
		return;
	tg_index_destroy(&perfmgr->index);
	free(perfmgr->baselines);
	free(perfmgr);
}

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

static struct tg_port_id key_of(const void *table, uint32_t slot)
{
	return ((const struct baseline *)table)[slot].id;
}

static void add_baseline(struct tg_perfmgr *perfmgr, const struct baseline *added)
{
	const uint32_t slot =
		perfmgr->count < MOST_PORTS ? perfmgr->count++ : perfmgr->cursor++ % MOST_PORTS;
	struct baseline *place = &perfmgr->baselines[slot];

	if (place->id.guid && tg_since(added->counts.when, place->counts.when) < FORGOTTEN)
		return;
	if (place->id.guid)
		tg_index_remove(&perfmgr->index, key_of, place->id);
	*place = *added;
	tg_index_set(&perfmgr->index, key_of, added->id, slot);
}

void tg_perfmgr_note(struct tg_perfmgr *perfmgr, const osm_epi_pe_event_t *event)
{
	struct baseline now = { .id = { event->port_id.node_guid, event->port_id.port_num } };
	struct tg_audit audit = { now.id.guid, .number = now.id.number };
	uint32_t slot;

	if (!now.id.guid || !now.id.number || !read_counts(perfmgr->osm, now.id, &now.counts))
		return;
	slot = tg_index_find(&perfmgr->index, key_of, now.id);
	if (slot == TG_NO_SLOT)
		add_baseline(perfmgr, &now);
	/* If there is no room for the errors now, they count with those of the next poll. */
	else if (!tg_errors_between(&perfmgr->baselines[slot].counts, &now.counts, &audit.growth) ||
		 tg_audits_add(perfmgr->audits, &audit))
		perfmgr->baselines[slot] = now;
}
