// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * OpenSM binds perfmgr's class whether perfmgr is on or not, and our queries of counters go through
 * that handle. If it is on, its readings are taken too, since it clears what it has read.
 */
#include "plugin/hooks/binding.h"
#include "plugin/hooks/hooks.h"
#include "service/clock.h"

#ifdef ENABLE_OSM_PERF_MGR

/* Static, because the callbacks' context is perfmgr. */
static struct {
	struct tg_plugin *plugin;
	struct tg_callbacks perfmgr;
} hook;

bool tg_perfmgr_is_on(const osm_opensm_t *osm)
{
	return osm->perfmgr.osm == osm && osm->perfmgr.state == PERFMGR_STATE_ENABLED;
}

/* perfmgr notes the method of each of its own. Ours have the core's TID in place of a GUID. */
static bool take(osm_madw_t *request, const osm_madw_t *response)
{
	const osm_perfmgr_context_t *context = request ? &request->context.perfmgr_context : NULL;

	if (!context || context->mad_method)
		return false;
	tg_core_answer(hook.plugin->core, (uint32_t)context->node_guid, 0,
		       response ? (const uint8_t *)response->p_mad : NULL);
	osm_mad_pool_put(&hook.plugin->osm->mad_pool, request);
	return true;
}

static void receive(osm_madw_t *madw, void *context, osm_madw_t *request)
{
	if (take(request, madw))
		osm_mad_pool_put(&hook.plugin->osm->mad_pool, madw);
	else
		hook.perfmgr.receive(madw, context, request);
}

static void fail(void *context, osm_madw_t *madw)
{
	if (!take(madw, NULL))
		hook.perfmgr.fail(context, madw);
}

void tg_perfmgr_hook(struct tg_plugin *plugin)
{
	osm_perfmgr_t *perfmgr = &plugin->osm->perfmgr;

	if (plugin->perfmgr_hooked || perfmgr->osm != plugin->osm)
		return;
	hook.plugin = plugin;
	plugin->perfmgr_hooked =
		tg_binding_hook(plugin->osm, perfmgr->bind_handle, perfmgr,
				(struct tg_callbacks){ receive, fail }, &hook.perfmgr);
}

bool tg_perfmgr_send(struct tg_plugin *plugin, const struct tg_mad *mad, uint32_t tid)
{
	const osm_mad_addr_t to = tg_plugin_address(plugin, mad);
	osm_perfmgr_t *perfmgr = &plugin->osm->perfmgr;
	osm_madw_t *madw = plugin->perfmgr_hooked ?
				   osm_mad_pool_get(&plugin->osm->mad_pool, perfmgr->bind_handle,
						    MAD_BLOCK_SIZE, &to) :
				   NULL;

	if (!madw)
		return false;
	madw->resp_expected = TRUE;
	madw->context.perfmgr_context = (osm_perfmgr_context_t){ .node_guid = tid };
	tg_mad_encode(mad, cl_atomic_inc(&perfmgr->trans_id) ?: cl_atomic_inc(&perfmgr->trans_id),
		      (uint8_t *)osm_madw_get_mad_ptr(madw));
	osm_vendor_send(perfmgr->bind_handle, madw, TRUE);
	return true;
}

/* It clears all of a port's counters when one is three quarters full. */
static bool is_nearly_full(const perfmgr_db_err_reading_t *read)
{
	const uint64_t by_bits[][2] = {
		{ 16, read->symbol_err_cnt },	 { 8, read->link_err_recover },
		{ 8, read->link_downed },	 { 16, read->rcv_err },
		{ 16, read->rcv_rem_phys_err },	 { 16, read->rcv_switch_relay_err },
		{ 16, read->xmit_discards },	 { 8, read->xmit_constraint_err },
		{ 8, read->rcv_constraint_err }, { 4, read->link_integrity },
		{ 4, read->buffer_overrun },	 { 16, read->vl15_dropped },
		{ 32, read->xmit_wait },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(by_bits); i++)
		if (by_bits[i][1] >= UINT64_C(3) << (by_bits[i][0] - 2))
			return true;
	return false;
}

/* The event's differences begin at zero after any clear, also one of a single counter by a tool. */
void tg_perfmgr_note(struct tg_plugin *plugin, const osm_epi_pe_event_t *event)
{
	const struct tg_port_id id = { event->port_id.node_guid, event->port_id.port_num };
	const osm_perfmgr_t *perfmgr = &plugin->osm->perfmgr;
	const cl_qmap_t *nodes = perfmgr->osm == plugin->osm ? &perfmgr->db->pc_data : NULL;
	const cl_map_item_t *item = nodes && id.number ? cl_qmap_get(nodes, id.guid) : NULL;
	const perfmgr_db_err_reading_t *read;

	if (!item || item == cl_qmap_end(nodes) ||
	    id.number >= ((const db_node_t *)item)->num_ports)
		return;
	read = &((const db_node_t *)item)->ports[id.number].err_previous;
	tg_core_counters(
		plugin->core, id,
		&(struct tg_counts){
			.when = tg_now(),
			.errors = { read->symbol_err_cnt, read->link_err_recover, read->rcv_err },
			.link_downed = read->link_downed,
			.kinds = (1 << TG_ERRORS_UNCORRECTABLE) - 1,
			.to_be_cleared = is_nearly_full(read),
			.from_zero = event->symbol_err_cnt == read->symbol_err_cnt &&
				     event->rcv_err == read->rcv_err &&
				     event->link_err_recover == read->link_err_recover &&
				     event->link_downed == read->link_downed,
		});
}

#else

/* An OpenSM that is built without perfmgr has no such handle, and the status says so. */
bool tg_perfmgr_is_on(G_GNUC_UNUSED const osm_opensm_t *osm)
{
	return false;
}

void tg_perfmgr_hook(G_GNUC_UNUSED struct tg_plugin *plugin)
{
}

bool tg_perfmgr_send(G_GNUC_UNUSED struct tg_plugin *plugin, G_GNUC_UNUSED const struct tg_mad *mad,
		     G_GNUC_UNUSED uint32_t tid)
{
	return false;
}

void tg_perfmgr_note(G_GNUC_UNUSED struct tg_plugin *plugin,
		     G_GNUC_UNUSED const osm_epi_pe_event_t *event)
{
}

#endif
