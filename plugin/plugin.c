// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What OpenSM calls: create, delete and report. */
#include "plugin/plugin.h"

#include <stdlib.h>

#include "plugin/events.h"
#include "plugin/hook.h"
#include "plugin/layout.h"
#include "plugin/orders.h"
#include "plugin/outages.h"
#include "plugin/reports.h"
#include "plugin/routing.h"
#include "plugin/shortcut.h"
#include "plugin/view.h"
#include "plugin/worker.h"

static void complain(void *context, const char *message)
{
	tg_event(context, TG_EVENT_OPTION, "%s", message);
}

static void release(struct tg_plugin *plugin)
{
	tg_services_destroy(&plugin->services);
	free(plugin->outages);
	tg_outbox_free(plugin->outbox);
	tg_ledger_free(plugin->ledger);
	pthread_cond_destroy(&plugin->wake);
	pthread_mutex_destroy(&plugin->lock);
	pthread_mutex_destroy(&plugin->work_lock);
	free(plugin);
}

static bool connect_services(struct tg_plugin *plugin)
{
	const char *cache = getenv("OSM_CACHE_DIR");
	struct tg_backend backend = {
		.context = plugin,
		.config_file = plugin->osm->subn.opt.config_file,
		.cache_folder = cache && *cache ? cache : OSM_DEFAULT_CACHE_DIR,
		.sm_guid = cl_ntoh64(plugin->osm->subn.sm_port_guid),
	};

	tg_events_connect(plugin, &backend);
	tg_orders_connect(&backend);
	tg_view_connect_ports(&backend);
	tg_view_connect_status(&backend);
	return tg_services_init(&plugin->services, &backend);
}

static bool reserve(struct tg_plugin *plugin)
{
	const struct tg_options *options = &plugin->options;
	const struct tg_outbox_limits limits = tg_reports_limits(plugin);

	plugin->ledger = tg_ledger_new(options->max_ports);
	/* TIDs that began as last time would look like retransmissions to a subscriber. */
	plugin->outbox = tg_outbox_new(options->max_ports, options->max_subscribers, &limits,
				       (uint32_t)(tg_now() / TG_USEC));
	plugin->outages = calloc(1, sizeof(*plugin->outages));
	return plugin->ledger && plugin->outbox && plugin->outages;
}

/* Returns why it failed, with nothing left running, or NULL. */
static const char *start(struct tg_plugin *plugin)
{
	if (!reserve(plugin))
		return "out of memory";
	if (tg_worker_start(plugin))
		return "cannot start a thread";
	if (!tg_reports_register(plugin)) {
		tg_worker_stop(plugin);
		return "OpenSM's dispatcher has no free message id";
	}
	tg_hook_install(plugin);
	return NULL;
}

static void *create(osm_opensm_t *osm)
{
	struct tg_plugin *plugin;
	const char *failure;

	if (!tg_layout_check(osm) || !(plugin = calloc(1, sizeof(*plugin))))
		return NULL;
	plugin->osm = osm;
	plugin->reject_limit = (struct tg_limiter){ TG_MINUTE, TG_REJECT_BURST, 0 };
	pthread_mutex_init(&plugin->lock, NULL);
	pthread_cond_init(&plugin->wake, NULL);
	pthread_mutex_init(&plugin->work_lock, NULL);
	plugin->started = tg_now();
	if (!connect_services(plugin)) {
		release(plugin);
		return NULL;
	}
	tg_options_parse(&plugin->options, osm->subn.opt.event_plugin_options, complain, plugin);

	failure = start(plugin);
	if (failure) {
		tg_event(plugin, TG_EVENT_ERROR, "not started, OpenSM is left as it is: %s",
			 failure);
		release(plugin);
		return NULL;
	}
	tg_event(plugin, TG_EVENT_STARTED, "version %s, babbling_port_policy %s", TG_VERSION,
		 osm->subn.opt.babbling_port_policy ? "TRUE" : "FALSE");
	tg_services_start(&plugin->services, &plugin->options);
	return plugin;
}

/* OpenSM's dispatcher has stopped by now, so the hook is not running. */
static void destroy(void *context)
{
	struct tg_plugin *plugin = context;

	tg_services_stop(&plugin->services);
	tg_inband_stop(plugin);
	tg_worker_stop(plugin);
	release(plugin);
}

static void report(void *context, osm_epi_event_id_t event, void *data)
{
	struct tg_plugin *plugin = context;

	(void)data;
	switch (event) {
	case OSM_EVENT_ID_HEAVY_SWEEP_START:
		tg_shortcut_install(plugin);
		/* fall through */
	case OSM_EVENT_ID_HEAVY_SWEEP_DONE:
	case OSM_EVENT_ID_SUBNET_UP:
	case OSM_EVENT_ID_STATE_CHANGE: /* it ends a sweep too */
		tg_routing_follow(plugin, event);
		tg_inband_follow(plugin);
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
