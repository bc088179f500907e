// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/tables.h"

#include "plugin/hooks/hooks.h"
#include "plugin/osm/subnet.h"
#include "plugin/osm/topology.h"

static struct tg_lft lft_of(void *plugin, const struct tg_switch *which, enum tg_lft_kind kind)
{
	const osm_switch_t *sw = tg_osm_switch(tg_osm_subnet(plugin), which);
	uint8_t *ports = !sw ? NULL : kind == TG_LFT_HELD ? sw->lft : sw->new_lft;

	return (struct tg_lft){
		ports, ports ? MIN(sw->lft_size, (sw->max_lid_ho / TG_BLOCK + 1) * TG_BLOCK) : 0
	};
}

/* Other plugins hear of our blocks as of OpenSM's own. */
static void block_changed(void *plugin, const struct tg_switch *sw, uint32_t block)
{
	osm_epi_lft_change_event_t change = { .p_sw = tg_osm_switch(tg_osm_subnet(plugin), sw),
					      .flags = LFT_CHANGED_BLOCK,
					      .block_num = block };

	if (change.p_sw)
		osm_opensm_report_event(tg_osm_subnet(plugin)->p_osm, OSM_EVENT_ID_LFT_CHANGE,
					&change);
}

static bool has_same_switches(void *plugin, const struct tg_topology *topology)
{
	return tg_topology_has_same_switches(tg_osm_subnet(plugin), topology);
}

struct tg_route tg_route_to(const osm_physp_t *physp)
{
	struct tg_route route = { .length = MIN(physp->dr_path.hop_count, TG_MOST_HOPS) };

	memcpy(route.ports, physp->dr_path.path + 1, route.length);
	return route;
}

static bool is_costly(const struct tg_paths *paths, const osm_physp_t *physp, uint8_t cost)
{
	const struct tg_route route = tg_route_to(physp);

	return tg_paths_is_costly(paths, &route, cost);
}

/* `last` is the port by which the route goes on to a host, or 0. */
static void set_path(osm_physp_t *physp, const struct tg_route *route, uint8_t last)
{
	osm_dr_path_t path = { .hop_count = route->length };

	memcpy(path.path + 1, route->ports, route->length);
	if (!last || !osm_dr_path_extend(&path, last))
		physp->dr_path = path;
}

static void mend_switch(const struct tg_paths *paths, uint8_t cost, osm_node_t *node,
			struct tg_route route)
{
	const bool costly = is_costly(paths, tg_node_port(node, 0), cost);

	for (unsigned int number = 0; number < osm_node_get_num_physp(node); number++) {
		osm_physp_t *physp = tg_node_port(node, number);
		osm_physp_t *peer = physp ? physp->p_remote_physp : NULL;

		if (physp && costly)
			set_path(physp, &route, 0);
		if (peer && !peer->p_node->sw && is_costly(paths, peer, cost))
			set_path(peer, &route, number);
	}
}

static void mend_routes(void *plugin, const struct tg_paths *paths, uint8_t cost)
{
	for (uint32_t at = 0; at < paths->topology->switch_count; at++) {
		const osm_switch_t *sw =
			tg_osm_switch(tg_osm_subnet(plugin), &paths->topology->switches[at]);
		struct tg_path path;

		if (sw && tg_paths_get(paths, at, &path))
			mend_switch(paths, cost, sw->p_node, tg_path_route(&path, path.length));
	}
}

static uint16_t multicast_top(const osm_subn_t *subnet, const osm_switch_t *sw)
{
	const osm_physp_t *port0 = tg_node_port(sw->p_node, 0);
	const uint16_t top = cl_ntoh16(sw->switch_info.mcast_top);
	const int blocks = sw->mcast_tbl.max_block_in_use + 1;

	if (!subnet->opt.use_mfttop || !blocks || !port0 ||
	    !(port0->port_info.capability_mask & IB_PORT_CAP_HAS_MCAST_FDB_TOP))
		return top;
	return MAX(top, IB_LID_MCAST_START_HO + blocks * IB_MCAST_BLOCK_SIZE - 1);
}

bool tg_tables_switch_info(void *plugin, uint64_t guid, uint8_t *wanted)
{
	osm_subn_t *subnet = tg_osm_subnet(plugin);
	const osm_physp_t *port0 = tg_osm_port(subnet, (struct tg_port_id){ guid, 0 });
	const osm_switch_t *sw = port0 ? port0->p_node->sw : NULL;
	ib_switch_info_t info;

	if (!sw)
		return false;
	info = sw->switch_info;
	if (sw->max_lid_ho)
		info.lin_top = cl_hton16(sw->max_lid_ho);
	info.mcast_top = cl_hton16(multicast_top(subnet, sw));
	ib_switch_info_set_life_time(&info, subnet->opt.packet_life_time);
	info.life_state &= ~IB_SWITCH_PSC; /* to set it is to clear it */
	memcpy(wanted, &info, sizeof(info));
	return true;
}

static bool raise_top(void *plugin, const struct tg_switch *which)
{
	osm_switch_t *sw = tg_osm_switch(tg_osm_subnet(plugin), which);
	const ib_net16_t top = sw ? cl_hton16(multicast_top(tg_osm_subnet(plugin), sw)) : 0;

	if (!sw || top == sw->switch_info.mcast_top)
		return false;
	sw->switch_info.mcast_top = top;
	return true;
}

static bool has_smps_out(void *plugin)
{
	osm_stats_t *stats = &tg_osm_subnet(plugin)->p_osm->stats;
	bool any;

#ifdef HAVE_LIBPTHREAD /* without it, OpenSM's count has no lock */
	pthread_mutex_lock(&stats->mutex);
#endif
	any = stats->qp0_mads_outstanding;
#ifdef HAVE_LIBPTHREAD
	pthread_mutex_unlock(&stats->mutex);
#endif
	return any;
}

const struct tg_table_ops tg_table_ops = {
	.lft = lft_of,
	.block_changed = block_changed,
	.has_same_switches = has_same_switches,
	.mend_routes = mend_routes,
	.groups = tg_groups_state,
	.read_groups = tg_groups_read,
	.write_groups = tg_groups_write,
	.reroute_groups = tg_groups_reroute,
	.raise_top = raise_top,
	.hand_over_trees = tg_engines_hand_over_trees,
	.has_smps_out = has_smps_out,
};
