// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* OpenSM's multicast tables. Each of the first four is as in struct tg_table_ops. */
#include "plugin/osm/tables.h"

#include "plugin/osm/subnet.h"
#include "route/graft.h"

static uint16_t mlid_of(unsigned int block, unsigned int group)
{
	return IB_LID_MCAST_START_HO + block * TG_GROUPS + group;
}

enum tg_groups_state tg_groups_state(void *plugin, unsigned int block)
{
	const osm_subn_t *subnet = tg_osm_subnet(plugin);
	const unsigned int count = MAX(subnet->max_mcast_lid_ho + 1 - IB_LID_MCAST_START_HO, 0);
	bool exists = false, due = false;

	if (subnet->opt.disable_multicast || block * TG_GROUPS >= count)
		return TG_NO_MORE_GROUPS;
	for (unsigned int i = block * TG_GROUPS; i < MIN((block + 1) * TG_GROUPS, count); i++) {
		exists |= !!subnet->mboxes[i];
		due |= subnet->p_osm->sm.mlids_req[i];
	}
	if (!exists)
		return TG_NO_GROUPS;
	return due ? TG_GROUPS_DUE : TG_GROUPS_ROUTED;
}

void tg_groups_reroute(void *plugin, unsigned int block, uint32_t groups)
{
	for (unsigned int group = 0; group < TG_GROUPS; group++)
		if (groups >> group & 1)
			osm_sm_reroute_mlid(&tg_osm_subnet(plugin)->p_osm->sm,
					    cl_hton16(mlid_of(block, group)));
}

/* NULL if the switch has no room for the block. */
static osm_mcast_tbl_t *table_of(osm_subn_t *subnet, const struct tg_topology *topology,
				 uint32_t at, unsigned int block)
{
	osm_switch_t *sw = tg_osm_switch(subnet, &topology->switches[at]);

	return sw && block * TG_GROUPS < sw->mcast_tbl.mft_depth ? &sw->mcast_tbl : NULL;
}

static void read_switch(const osm_mcast_tbl_t *table, unsigned int block, uint32_t groups,
			const struct tg_switch *here, uint32_t *image)
{
	for (uint32_t rest = groups; rest; rest &= rest - 1) {
		const unsigned int group = __builtin_ctz(rest);
		const ib_net16_t *pieces = (*table->p_mask_tbl)[block * TG_GROUPS + group];

		for (unsigned int first = 0; first < here->ports; first += TG_PIECE)
			for (unsigned int ports = cl_ntoh16(pieces[first / TG_PIECE]); ports;
			     ports &= ports - 1)
				if (first + __builtin_ctz(ports) < here->ports)
					image[here->first + first + __builtin_ctz(ports)] |=
						1u << group;
	}
}

void tg_groups_read(void *plugin, const struct tg_topology *topology, unsigned int block,
		    uint32_t groups, uint32_t *image)
{
	memset(image, 0, topology->channel_count * sizeof(*image));
	for (uint32_t at = 0; at < topology->switch_count; at++) {
		const osm_mcast_tbl_t *table = table_of(tg_osm_subnet(plugin), topology, at, block);

		if (table)
			read_switch(table, block, groups, &topology->switches[at], image);
	}
}

void tg_groups_write(void *plugin, const struct tg_topology *topology, unsigned int block,
		     uint32_t groups, const uint32_t *image)
{
	for (uint32_t at = 0; at < topology->switch_count; at++) {
		osm_mcast_tbl_t *table = table_of(tg_osm_subnet(plugin), topology, at, block);
		const struct tg_switch *here = &topology->switches[at];

		for (uint32_t rest = table ? groups : 0; rest; rest &= rest - 1)
			osm_mcast_tbl_clear_mlid(table, mlid_of(block, __builtin_ctz(rest)));
		for (unsigned int port = 0; table && port < here->ports; port++)
			for (uint32_t rest = image[here->first + port] & groups; rest;
			     rest &= rest - 1)
				osm_mcast_tbl_set(table, mlid_of(block, __builtin_ctz(rest)), port);
	}
}

/* From each switch, by its first port with the fewest hops. */
static void add_branch(osm_switch_t *sw, osm_port_t *member, uint16_t mlid)
{
	for (unsigned int hops = 0;
	     sw && osm_switch_supports_mcast(sw) && hops < IB_SUBNET_PATH_HOPS_MAX; hops++) {
		const uint8_t number = osm_switch_recommend_mcast_path(sw, member, mlid, TRUE);
		const osm_physp_t *physp = tg_node_port(sw->p_node, number);
		const osm_physp_t *peer = physp && number ? physp->p_remote_physp : NULL;

		if (peer || !number)
			osm_mcast_tbl_set(&sw->mcast_tbl, mlid, number);
		sw = peer ? peer->p_node->sw : NULL;
		if (sw && osm_switch_supports_mcast(sw))
			osm_mcast_tbl_set(&sw->mcast_tbl, mlid, peer->port_num);
	}
}

ib_api_status_t tg_groups_build_tree(osm_sm_t *sm, osm_mgrp_box_t *box)
{
	osm_switch_t *root = NULL;
	cl_qlist_t members;
	cl_qmap_t map;
	bool good;

	osm_purge_mtree(sm, box);
	good = !osm_mcast_make_port_list_and_map(&members, &map, box);
	if (good && cl_qlist_count(&members) > 1) {
		root = osm_mcast_mgr_find_root_switch(sm, &members);
		good = root;
	}
	for (cl_list_item_t *item = cl_qlist_head(&members); item != cl_qlist_end(&members);
	     item = cl_qlist_next(item))
		add_branch(root, ((osm_mcast_work_obj_t *)item)->p_port, box->mlid);
	osm_mcast_drop_port_list(&members);
	return good ? IB_SUCCESS : IB_ERROR;
}
