// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/routing.h"

#include "plugin/engines.h"

void tg_routing_work(struct tg_plugin *plugin, const struct tg_port *port)
{
	const bool reroute = port->changes & (TG_BECAME_NOISY | TG_RETURNED);

	if (!reroute && !(port->changes & TG_SUSPECT))
		return;
	tg_lock(plugin);
	tg_sweeps_want(&plugin->sweeps, reroute ? TG_SWEEP_HEAVY : TG_SWEEP_LIGHT);
	tg_unlock(plugin);
}

tg_time tg_routing_run(struct tg_plugin *plugin)
{
	osm_opensm_t *osm = plugin->osm;
	enum tg_sweep sweep;
	tg_time deadline;

	/* What is wanted then waits for a sweep with another cause. */
	if (!osm->subn.opt.sweep_on_trap || !plugin->master)
		return TG_NEVER;

	tg_lock(plugin);
	sweep = tg_sweeps_next(&plugin->sweeps, tg_now());
	deadline = tg_sweeps_deadline(&plugin->sweeps);
	tg_unlock(plugin);

	if (sweep == TG_SWEEP_HEAVY)
		osm->subn.force_heavy_sweep = TRUE;
	if (sweep != TG_SWEEP_NONE)
		osm_sm_signal(&osm->sm, OSM_SIGNAL_SWEEP);
	return deadline;
}

void tg_routing_follow(struct tg_plugin *plugin, osm_epi_event_id_t stage)
{
	enum tg_sweep served = TG_SWEEP_NONE;

	tg_lock(plugin);
	if (stage == OSM_EVENT_ID_HEAVY_SWEEP_START) {
		plugin->was_standby |= plugin->osm->subn.coming_out_of_standby;
		tg_sweeps_started(&plugin->sweeps, tg_now());
	} else if (stage == OSM_EVENT_ID_HEAVY_SWEEP_DONE) {
		served = tg_sweeps_discovered(&plugin->sweeps);
	} else {
		tg_sweeps_finished(&plugin->sweeps, tg_now());
	}
	tg_unlock_and_wake(plugin);

	if (stage == OSM_EVENT_ID_HEAVY_SWEEP_START)
		tg_engines_wrap(plugin);
	/* Routing comes next, on this thread, and its cache knows nothing of health. */
	if (served == TG_SWEEP_HEAVY && plugin->osm->subn.opt.use_ucast_cache)
		osm_ucast_cache_invalidate(&plugin->osm->sm.ucast_mgr);
}
