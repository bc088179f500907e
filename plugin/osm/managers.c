// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/managers.h"

#include "plugin/osm/subnet.h"

/* The first if `last` is NULL; NULL at the end. */
static const osm_remote_sm_t *next_sm(const osm_subn_t *subnet, const osm_remote_sm_t *last)
{
	const cl_map_item_t *item =
		last ? cl_qmap_next(&last->map_item) : cl_qmap_head(&subnet->sm_guid_tbl);

	return item == cl_qmap_end(&subnet->sm_guid_tbl) ? NULL : (const osm_remote_sm_t *)item;
}

void tg_managers_list(osm_subn_t *subnet, struct tg_status *status)
{
	for (const osm_remote_sm_t *sm = NULL;
	     status->other_sm_count < TG_MOST_SMS && (sm = next_sm(subnet, sm));) {
		const osm_port_t *port = osm_get_port_by_guid(subnet, cl_qmap_key(&sm->map_item));
		struct tg_sm_record *record = &status->other_sms[status->other_sm_count];

		if (!port || port->guid == subnet->sm_port_guid)
			continue;
		tg_physp_describe(port->p_physp, &record->port);
		record->state = ib_sminfo_get_state(&sm->smi) & IB_SMINFO_STATE_MASTER;
		record->priority = ib_sminfo_get_priority(&sm->smi);
		status->other_sm_count++;
	}
}

/* By the port itself, since with ignore_other_sm OpenSM keeps no table of them. */
static bool is_other_sm(const osm_subn_t *subnet, const osm_port_t *port)
{
	return port->guid != subnet->sm_port_guid &&
	       port->p_physp->port_info.capability_mask & IB_PORT_CAP_IS_SM;
}

void tg_managers_recall(osm_subn_t *subnet, uint64_t guids[TG_MOST_SMS])
{
	uint64_t known[TG_MOST_SMS] = { 0 };
	unsigned int count = 0;

	for (const cl_map_item_t *item = cl_qmap_head(&subnet->port_guid_tbl);
	     count < TG_MOST_SMS && item != cl_qmap_end(&subnet->port_guid_tbl);
	     item = cl_qmap_next(item))
		if (is_other_sm(subnet, (const osm_port_t *)item))
			known[count++] = cl_ntoh64(cl_qmap_key(item));
	for (unsigned int i = 0; i < TG_MOST_SMS && count < TG_MOST_SMS; i++)
		if (guids[i] && !osm_get_port_by_guid(subnet, cl_hton64(guids[i])))
			known[count++] = guids[i];
	memcpy(guids, known, sizeof(known));
}
