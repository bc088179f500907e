// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/vendor-class.h"

static void finish(struct tg_plugin *plugin, osm_madw_t *request, const osm_madw_t *response)
{
	tg_core_answer(plugin->core, (uint32_t)cl_ntoh64(request->p_mad->trans_id), 0,
		       response ? (const uint8_t *)response->p_mad : NULL);
	osm_mad_pool_put(&plugin->osm->mad_pool, request);
}

static void receive(osm_madw_t *madw, void *context, osm_madw_t *request)
{
	struct tg_plugin *plugin = context;

	if (request)
		finish(plugin, request, madw);
	osm_mad_pool_put(&plugin->osm->mad_pool, madw);
}

static void fail(void *plugin, osm_madw_t *madw)
{
	finish(plugin, madw, NULL);
}

/* Only once, as OpenSM logs each failure. */
static osm_bind_handle_t bind_class(struct tg_plugin *plugin)
{
	osm_opensm_t *osm = plugin->osm;
	osm_bind_info_t wanted = { .port_guid = osm->subn.sm_port_guid,
				   .mad_class = TG_VENDOR_CLASS,
				   .class_version = 1 };

	if (!plugin->vendor_class.tried)
		plugin->vendor_class.handle = osm_vendor_bind(
			osm->p_vendor, &wanted, &osm->mad_pool, receive, fail, plugin);
	plugin->vendor_class.tried = true;
	return plugin->vendor_class.handle;
}

bool tg_vendor_class_send(struct tg_plugin *plugin, const struct tg_mad *mad, uint32_t tid)
{
	const osm_mad_addr_t to = tg_plugin_address(plugin, mad);
	osm_bind_handle_t handle = plugin->port_hooked ? bind_class(plugin) : NULL;
	osm_madw_t *madw =
		handle ? osm_mad_pool_get(&plugin->osm->mad_pool, handle, MAD_BLOCK_SIZE, &to) :
			 NULL;

	if (!madw)
		return false;
	madw->resp_expected = TRUE;
	tg_mad_encode(mad, tid, (uint8_t *)osm_madw_get_mad_ptr(madw));
	osm_vendor_send(handle, madw, TRUE);
	return true;
}

void tg_vendor_class_close(struct tg_plugin *plugin)
{
	if (plugin->vendor_class.handle)
		osm_vendor_unbind(plugin->vendor_class.handle);
}
