// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/routing.h"

#include "plugin/subnet.h"

void tg_routing_mark(struct tg_plugin *plugin, const struct tg_port *port)
{
	osm_physp_t *physp =
		tg_subnet_port(&plugin->osm->subn, port->source.guid, port->source.port);
	const bool healthy = port->state < TG_NOISY;
	enum tg_sweep sweep = port->changes & TG_SUSPECT ? TG_SWEEP_LIGHT : TG_SWEEP_NONE;

	if (physp && healthy != !!osm_physp_is_healthy(physp)) {
		osm_physp_set_health(physp, healthy);
		sweep = healthy ? TG_SWEEP_REBALANCE : TG_SWEEP_HEAVY;
	}
	tg_lock(plugin);
	tg_sweeps_want(&plugin->sweeps, sweep);
	tg_unlock(plugin);
}

tg_time tg_routing_run(struct tg_plugin *plugin)
{
	osm_opensm_t *osm = plugin->osm;
	enum tg_sweep sweep;
	tg_time deadline;

	/* What is wanted then waits for a sweep with another cause. */
	if (!osm->subn.opt.sweep_on_trap)
		return TG_NEVER;

	tg_lock(plugin);
	sweep = tg_sweeps_next(&plugin->sweeps, tg_now());
	deadline = tg_sweeps_deadline(&plugin->sweeps);
	tg_unlock(plugin);

	if (sweep >= TG_SWEEP_HEAVY)
		osm->subn.force_heavy_sweep = TRUE;
	if (sweep != TG_SWEEP_NONE)
		osm_sm_signal(&osm->sm, OSM_SIGNAL_SWEEP);
	return deadline;
}

/* Routing comes next, on this thread. Left alone, it would keep the routes that it has. */
static void prepare_routing(osm_opensm_t *osm, enum tg_sweep served)
{
	if (served >= TG_SWEEP_HEAVY && osm->subn.opt.use_ucast_cache)
		osm_ucast_cache_invalidate(&osm->sm.ucast_mgr);
	if (served == TG_SWEEP_REBALANCE)
		osm->subn.ignore_existing_lfts = TRUE;
}

void tg_routing_follow(struct tg_plugin *plugin, osm_epi_event_id_t stage)
{
	enum tg_sweep served = TG_SWEEP_NONE;

	tg_lock(plugin);
	if (stage == OSM_EVENT_ID_HEAVY_SWEEP_START) {
		plugin->sweeps_begun++;
		plugin->was_standby |= plugin->osm->subn.coming_out_of_standby;
		tg_sweeps_started(&plugin->sweeps, tg_now());
	} else if (stage == OSM_EVENT_ID_HEAVY_SWEEP_DONE) {
		served = tg_sweeps_discovered(&plugin->sweeps);
	} else {
		plugin->sweeps_ended = plugin->sweeps_begun;
		tg_sweeps_finished(&plugin->sweeps, tg_now());
	}
	tg_unlock_and_wake(plugin);
	prepare_routing(plugin->osm, served);
}
