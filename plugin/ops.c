// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The core's operations, inside OpenSM. Their context is a struct tg_plugin. */
#include "plugin/state.h"

#include "plugin/hooks/hooks.h"
#include "plugin/osm/subnet.h"
#include "plugin/osm/tables.h"
#include "plugin/osm/topology.h"
#include "plugin/reports.h"
#include "service/clock.h"
#include "rmpp/umad/simulator.h"

static osm_opensm_t *osm_of(void *plugin)
{
	return ((struct tg_plugin *)plugin)->osm;
}

static tg_time now(G_GNUC_UNUSED void *plugin)
{
	return tg_now();
}

static struct tg_moment moment(G_GNUC_UNUSED void *plugin)
{
	return tg_moment_now();
}

static struct tg_sm_settings settings(void *plugin)
{
	const osm_subn_t *subnet = tg_osm_subnet(plugin);

	return (struct tg_sm_settings){
		.state = subnet->sm_state & IB_SMINFO_STATE_MASTER,
		.rules = { subnet->opt.babbling_port_policy, subnet->opt.sweep_on_trap,
			   !subnet->sweeping_enabled },
		.leaving_standby = subnet->coming_out_of_standby,
		.exiting = osm_exit_flag,
		.max_wire_smps = subnet->opt.max_wire_smps,
	};
}

/* At the level at which OpenSM logs these traps, which no site turns off. */
static void write_line(void *plugin, const char *line)
{
	osm_log(&osm_of(plugin)->log, OSM_LOG_ERROR, "trapguard: %s\n", line);
}

static void lock(void *plugin, bool for_writing)
{
	if (for_writing)
		cl_plock_excl_acquire(&osm_of(plugin)->lock);
	else
		cl_plock_acquire(&osm_of(plugin)->lock);
}

static void unlock(void *plugin)
{
	cl_plock_release(&osm_of(plugin)->lock);
}

static void look(void *plugin, struct tg_port_id id, struct tg_port_snapshot *snapshot)
{
	tg_osm_look(tg_osm_subnet(plugin), id, snapshot);
}

static struct tg_topology *copy_topology(void *context, enum tg_topology_extra extra)
{
	const struct tg_plugin *plugin = context;

	return tg_topology_copy(&plugin->osm->subn, extra,
				plugin->engine ?: plugin->osm->routing_engine_used);
}

static bool read_link(void *plugin, struct tg_port_id of_node, struct tg_link_end ends[2])
{
	osm_node_t *node = osm_get_node_by_guid(tg_osm_subnet(plugin), cl_hton64(of_node.guid));
	const osm_physp_t *physp = node ? tg_node_port(node, of_node.number) : NULL;

	if (!physp || !physp->p_remote_physp)
		return false;
	for (unsigned int side = 0; side < 2; side++) {
		const osm_physp_t *end = side ? physp->p_remote_physp : physp;

		ends[side] = (struct tg_link_end){ tg_physp_id(end), tg_route_to(end),
						   .extended_speeds =
							   tg_physp_has_extended_speeds(end) };
		memcpy(&ends[side].info, &end->port_info, sizeof(ends[side].info));
		memcpy(ends[side].vendor_info, &end->ext_port_info, sizeof(ends[side].vendor_info));
	}
	return true;
}

static uint64_t m_key(void *plugin, uint64_t guid)
{
	return tg_osm_m_key(tg_osm_subnet(plugin), guid);
}

/* A full member's key, in the first block; the SM's own port always has one. */
static uint16_t default_pkey_index(const osm_port_t *own)
{
	const ib_pkey_table_t *block = osm_pkey_tbl_block_get(&own->p_physp->pkeys, 0);

	for (uint16_t i = 0; block && i < IB_NUM_PKEY_ELEMENTS_IN_BLOCK; i++)
		if (block->pkey_entry[i] == IB_DEFAULT_PKEY)
			return i;
	return 0;
}

/* With the engine's SL, as any other could make a credit loop. */
static bool address(void *context, struct tg_mad *mad)
{
	struct tg_plugin *plugin = context;
	osm_subn_t *subnet = &plugin->osm->subn;
	const struct osm_routing_engine *engine = plugin->osm->routing_engine_used;
	const osm_port_t *port = osm_get_port_by_guid(subnet, cl_hton64(mad->guid));
	const osm_port_t *own = osm_get_port_by_guid(subnet, subnet->sm_port_guid);

	mad->lid = port && own ? cl_ntoh16(osm_port_get_base_lid(port)) : 0;
	if (!mad->lid || mad->lid > IB_LID_UCAST_END_HO)
		return false;
	if (mad->mad_class == TG_VENDOR_MAD &&
	    port->p_physp->port_info.capability_mask & IB_PORT_CAP_IS_SM && tg_is_simulator())
		return false;
	plugin->pkey_index = default_pkey_index(own);
	if (engine && engine->path_sl)
		mad->sl = engine->path_sl(engine->context, 0, subnet->sm_base_lid,
					  cl_hton16(mad->lid));
	return true;
}

static void ask_for_sweep(void *plugin, enum tg_sweep sweep)
{
	if (sweep == TG_SWEEP_HEAVY)
		tg_osm_subnet(plugin)->force_heavy_sweep = TRUE;
	osm_sm_signal(&osm_of(plugin)->sm, OSM_SIGNAL_SWEEP);
}

static const struct tg_report_ops report_ops = {
	.post = tg_reports_post,
	.drop_all = tg_reports_drop_all,
	.run = tg_reports_run,
	.configure = tg_reports_configure,
	.subscribers = tg_status_subscribers,
};

const struct tg_sm_ops tg_opensm_ops = {
	.now = now,
	.moment = moment,
	.settings = settings,
	.log = write_line,
	.next_tid = tg_port_next_tid,
	.lock = lock,
	.unlock = unlock,
	.look = look,
	.topology = copy_topology,
	.link = read_link,
	.m_key = m_key,
	.address = address,
	.switch_info = tg_tables_switch_info,
	.send = tg_port_send,
	.sweep = ask_for_sweep,
	.status = tg_status_of_sm,
	.reports = &report_ops,
	.tables = &tg_table_ops,
};
