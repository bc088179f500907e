// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What OpenSM calls: create, delete and report. */
#include <stdlib.h>

#include "plugin/hooks/hooks.h"
#include "plugin/inband.h"
#include "plugin/state.h"
#include "plugin/osm/topology.h"
#include "plugin/osm/vendor.h"
#include "plugin/reports.h"
#include "service/services.h"
#include "plugin/vendor-class.h"

struct instance {
	struct tg_plugin plugin;
	struct tg_services *services;
	struct tg_inband inband;
	pthread_key_t sweeper_exit;
	bool attached; /* by the first sweep */
};

static void release(struct instance *instance)
{
	if (instance->plugin.core)
		tg_core_stop(instance->plugin.core);
	tg_vendor_class_close(&instance->plugin);
	tg_core_free(instance->plugin.core);
	tg_reports_free(instance->plugin.reports);
	pthread_key_delete(instance->sweeper_exit);
	free(instance);
}

/* OpenSM's port repeats an SMP itself, by transaction_retries, and says when it has given up. */
static struct tg_core *make_core(struct tg_plugin *plugin)
{
	const osm_subn_t *subnet = &plugin->osm->subn;
	const char *cache = getenv("OSM_CACHE_DIR");

	return tg_core_new(&(struct tg_host){
		.ops = &tg_opensm_ops,
		.sm = plugin,
		.guid = cl_ntoh64(subnet->sm_port_guid),
		.options = subnet->opt.event_plugin_options,
		.config_file = subnet->opt.config_file,
		.cache_folder = cache && *cache ? cache : OSM_DEFAULT_CACHE_DIR });
}

/* Returns why it failed, with OpenSM untouched, or NULL. */
static const char *start(struct tg_plugin *plugin)
{
	plugin->core = make_core(plugin);
	plugin->reports = plugin->core ? tg_reports_new(plugin->core, plugin->osm) : NULL;
	if (!plugin->reports)
		return "out of memory";
	if (!tg_core_start(plugin->core))
		return "cannot start a thread";
	if (!tg_reports_register(plugin->reports))
		return "OpenSM's dispatcher has no free message id";
	tg_traps_hook(plugin);
	tg_port_info_hook(plugin);
	return NULL;
}

static void *refuse(osm_opensm_t *osm, const char *why)
{
	osm_log(&osm->log, OSM_LOG_ERROR,
		"trapguard: error: not started, OpenSM is left as it is: %s\n", why);
	return NULL;
}

static void *create(osm_opensm_t *osm)
{
	struct instance *instance;
	struct tg_core *core;
	const char *failure;

	if (!tg_layout_check(osm))
		return NULL;
	instance = calloc(1, sizeof(*instance));
	if (!instance || pthread_key_create(&instance->sweeper_exit, tg_core_stop)) {
		free(instance);
		return refuse(osm, "out of memory");
	}
	instance->plugin.osm = osm;
	failure = start(&instance->plugin);
	if (failure) {
		release(instance);
		return refuse(osm, failure);
	}
	core = instance->plugin.core;
	tg_core_say(core, TG_EVENT_STARTED, "version %s, babbling_port_policy %s", TG_VERSION,
		    osm->subn.opt.babbling_port_policy ? "TRUE" : "FALSE");
	instance->inband = (struct tg_inband){ osm, .backend = tg_core_backend(core) };
	instance->services = tg_services_start(tg_core_backend(core));
	return instance;
}

/* OpenSM's own threads have stopped by now, so no hook is running. */
static void destroy(void *context)
{
	struct instance *instance = context;

	tg_inband_stop(&instance->inband);
	tg_core_say_stopped(instance->plugin.core);
	tg_services_stop(instance->services);
	release(instance);
}

/*
 * Only at its first sweep has OpenSM bound its port, and set up its routing engines. At exit it
 * waits for this thread before it unbinds that port or deletes any plugin, so ours end with it.
 */
static void attach(struct instance *instance)
{
	struct tg_plugin *plugin = &instance->plugin;
	const umad_port_t *port = &tg_vendor_tail(plugin->osm->p_vendor)->umad_port;

	instance->attached = true;
	pthread_setspecific(instance->sweeper_exit, plugin->core);
	tg_engines_hook(plugin);
	/* The port still names the last master, even one that has died while we were away. */
	if (port->sm_lid && port->sm_lid != port->base_lid)
		tg_core_note_predecessor(plugin->core);
	if (tg_port_hook(plugin))
		return;
	tg_core_observe_for_good(plugin->core);
	tg_core_say(plugin->core, TG_EVENT_ERROR,
		    "the plugin only observes, and reads no port: libosmvendor has a bind handle "
		    "that this release of trapguard does not know");
}

/* Routing follows discovery on this same thread, so the cache is dropped in time. */
static void note_stage(const struct tg_plugin *plugin, enum tg_sweep_stage stage)
{
	osm_opensm_t *osm = plugin->osm;
	const struct osm_routing_engine *used = osm->routing_engine_used;
	const struct tg_engine engine =
		used ? tg_engine_describe(osm, used) : (struct tg_engine){ 0 };

	if (tg_core_sweep_stage(plugin->core, stage, used ? &engine : NULL) &&
	    osm->subn.opt.use_ucast_cache)
		osm_ucast_cache_invalidate(&osm->sm.ucast_mgr);
}

static void report(void *context, osm_epi_event_id_t event, void *data)
{
	struct instance *instance = context;
	struct tg_plugin *plugin = &instance->plugin;

	switch (event) {
	case OSM_EVENT_ID_HEAVY_SWEEP_START:
		if (!instance->attached)
			attach(instance);
		tg_inband_follow(&instance->inband);
		note_stage(plugin, TG_SWEEP_BEGUN);
		break;
	case OSM_EVENT_ID_HEAVY_SWEEP_DONE:
		tg_inband_follow(&instance->inband);
		note_stage(plugin, TG_SWEEP_DISCOVERED);
		break;
	case OSM_EVENT_ID_UCAST_ROUTING_DONE:
		note_stage(plugin, (uintptr_t)data == UCAST_ROUTING_HEAVY_SWEEP ? TG_SWEEP_ROUTED :
										  TG_REROUTED);
		break;
	case OSM_EVENT_ID_SUBNET_UP:
		tg_perfmgr_hook(plugin);
		note_stage(plugin, TG_SWEEP_ENDED);
		break;
	case OSM_EVENT_ID_STATE_CHANGE:
		note_stage(plugin, TG_ROLE_CHANGED);
		break;
	case OSM_EVENT_ID_PORT_ERRORS:
		tg_perfmgr_note(plugin, data);
		break;
	default:
		break;
	}
}

osm_event_plugin_t osm_event_plugin = {
	.osm_version = OSM_VERSION,
	.create = create,
	.delete = destroy,
	.report = report,
};
