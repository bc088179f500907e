// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What OpenSM calls: create, delete and report. */
#include "plugin/osm/layout.h"
#include "plugin/osm/shortcut.h"
#include "plugin/serve/backend.h"
#include "plugin/serve/inband.h"
#include "plugin/steer/engines.h"
#include "plugin/steer/reroute.h"
#include "plugin/worker.h"
#include "service/services.h"

struct plugin {
	struct tg_parts parts;
	struct tg_worker *worker;
	struct tg_served served;
	struct tg_backend backend;
	struct tg_services *services;
	struct tg_inband inband;
	struct tg_copies copies;
	bool attached; /* by the first sweep */
};

static void complain(void *log, const char *message)
{
	tg_log_say(log, TG_EVENT_OPTION, "%s", message);
}

static void release(struct plugin *plugin)
{
	const struct tg_parts *parts = &plugin->parts;

	tg_worker_free(plugin->worker);
	tg_router_free(parts->router);
	tg_routing_free(parts->routing);
	tg_sweeper_free(parts->sweeper);
	tg_smps_free(parts->smps);
	tg_perfmgr_free(parts->perfmgr);
	tg_readings_free(parts->readings);
	tg_audits_free(parts->audits);
	tg_link_traps_free(parts->link_traps);
	tg_wire_free(parts->wire);
	tg_reports_free(parts->reports);
	tg_discovery_free(parts->discovery);
	tg_traps_free(parts->traps);
	tg_core_free(parts->core);
	tg_log_free(parts->log);
	free(plugin);
}

static bool make_parts(struct tg_parts *parts, osm_opensm_t *osm)
{
	struct tg_options options;

	tg_options_parse(&options, osm->subn.opt.event_plugin_options, complain, parts->log);
	parts->core = tg_core_new(osm, parts->log, &options);
	if (!parts->core)
		return false;
	parts->traps = tg_traps_new(parts->core);
	parts->discovery = tg_discovery_new(parts->core);
	parts->reports = tg_reports_new(parts->core, &options);
	parts->wire = tg_wire_new(osm);
	parts->smps = tg_smps_new(parts->core, parts->wire);
	parts->link_traps = tg_link_traps_new(parts->core);
	parts->audits = tg_audits_new(parts->core, parts->wire);
	parts->readings = tg_readings_new(parts->core, parts->audits);
	parts->perfmgr = tg_perfmgr_new(osm, parts->audits);
	parts->routing = tg_routing_new(parts->core);
	parts->sweeper = tg_sweeper_new(osm);
	return parts->traps && parts->discovery && parts->reports && parts->wire && parts->smps &&
	       parts->link_traps && parts->audits && parts->readings && parts->perfmgr &&
	       parts->routing && parts->sweeper;
}

/* Returns why it failed, with OpenSM untouched, or NULL. */
static const char *start(struct plugin *plugin, osm_opensm_t *osm)
{
	struct tg_parts *parts = &plugin->parts;

	pthread_mutex_init(&plugin->copies.lock, NULL);
	parts->copies = &plugin->copies;
	if (!make_parts(parts, osm))
		return "out of memory";
	parts->router = tg_router_start(parts->routing, parts->wire, parts->sweeper);
	plugin->worker = parts->router ? tg_worker_start(parts) : NULL;
	if (!plugin->worker)
		return "cannot start a thread";
	if (!tg_reports_register(parts->reports))
		return "OpenSM's dispatcher has no free message id";
	tg_link_traps_hook(parts->link_traps);
	tg_traps_hook(parts->traps);
	tg_readings_hook(parts->readings);
	tg_discovery_hook(parts->discovery);
	return NULL;
}

static void start_services(struct plugin *plugin, osm_opensm_t *osm)
{
	const struct tg_parts *parts = &plugin->parts;

	plugin->served = (struct tg_served){ .log = parts->log,
					     .core = parts->core,
					     .discovery = parts->discovery,
					     .reports = parts->reports,
					     .routing = parts->routing,
					     .copies = parts->copies,
					     .started = tg_read_clock(CLOCK_REALTIME) };
	plugin->backend = tg_backend_of(&plugin->served);
	plugin->inband.osm = osm;
	plugin->inband.backend = &plugin->backend;
	plugin->inband.copies = parts->copies;
	plugin->services = tg_services_start(&plugin->backend);
}

static void *create(osm_opensm_t *osm)
{
	struct plugin *plugin;
	const char *failure;

	if (!tg_layout_check(osm) || !(plugin = calloc(1, sizeof(*plugin))))
		return NULL;
	plugin->parts.log = tg_log_new(&osm->log);
	failure = plugin->parts.log ? start(plugin, osm) : "out of memory";
	if (failure) {
		osm_log(&osm->log, OSM_LOG_ERROR,
			"trapguard: error: not started, OpenSM is left as it is: %s\n", failure);
		release(plugin);
		return NULL;
	}
	tg_log_say(plugin->parts.log, TG_EVENT_STARTED, "version %s, babbling_port_policy %s",
		   TG_VERSION, osm->subn.opt.babbling_port_policy ? "TRUE" : "FALSE");
	start_services(plugin, osm);
	return plugin;
}

/* OpenSM's own threads have stopped by now, so no hook is running. */
static void destroy(void *context)
{
	struct plugin *plugin = context;

	tg_inband_stop(&plugin->inband);
	tg_services_stop(plugin->services);
	release(plugin);
}

/* Only at its first sweep has OpenSM bound its port, and set up its routing engines. */
static void attach(struct plugin *plugin)
{
	const struct tg_parts *parts = &plugin->parts;
	const struct tg_shortcut shortcut = { parts->wire, tg_traps_try_take, parts->traps,
					      tg_core_wakeup(parts->core, TG_WORKER) };

	plugin->attached = true;
	tg_worker_end_with_caller(plugin->worker);
	tg_engines_wrap(parts->routing);
	if (tg_shortcut_install(tg_core_osm(parts->core), &shortcut))
		return;
	tg_core_observe_for_good(parts->core);
	tg_log_say(parts->log, TG_EVENT_ERROR,
		   "the plugin only observes, and reads no port: libosmvendor has a bind handle "
		   "that this release of trapguard does not know");
}

static void report(void *context, osm_epi_event_id_t event, void *data)
{
	struct plugin *plugin = context;

	switch (event) {
	case OSM_EVENT_ID_HEAVY_SWEEP_START:
		if (!plugin->attached)
			attach(plugin);
		/* fall through */
	case OSM_EVENT_ID_HEAVY_SWEEP_DONE:
		tg_inband_follow(&plugin->inband);
		/* fall through */
	case OSM_EVENT_ID_UCAST_ROUTING_DONE:
	case OSM_EVENT_ID_SUBNET_UP:
	case OSM_EVENT_ID_STATE_CHANGE: /* it ends a sweep too */
		tg_discovery_note(plugin->parts.discovery, event);
		tg_link_traps_note(plugin->parts.link_traps, event);
		tg_readings_note(plugin->parts.readings, event);
		tg_sweeper_note(plugin->parts.sweeper, event);
		tg_reroute_note(plugin->parts.routing, event, data);
		tg_core_wake(plugin->parts.core);
		tg_wakeup_signal(tg_core_wakeup(plugin->parts.core, TG_ROUTER));
		break;
	case OSM_EVENT_ID_PORT_ERRORS:
		tg_perfmgr_note(plugin->parts.perfmgr, data);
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
