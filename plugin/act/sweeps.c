// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/act/sweeps.h"

#include "service/clock.h"

struct tg_sweeper {
	osm_opensm_t *osm;
	pthread_mutex_t lock;
	struct tg_sweeps sweeps;
	bool ordered;
};

struct tg_sweeper *tg_sweeper_new(osm_opensm_t *osm)
{
	struct tg_sweeper *sweeper = malloc(sizeof(*sweeper));

	if (sweeper)
		*sweeper = (struct tg_sweeper){ .osm = osm, .lock = PTHREAD_MUTEX_INITIALIZER };
	return sweeper;
}

void tg_sweeper_free(struct tg_sweeper *sweeper)
{
	free(sweeper);
}

void tg_sweeper_want(struct tg_sweeper *sweeper, enum tg_sweep sweep, bool ordered)
{
	pthread_mutex_lock(&sweeper->lock);
	tg_sweeps_want(&sweeper->sweeps, sweep);
	sweeper->ordered |= ordered;
	pthread_mutex_unlock(&sweeper->lock);
}

void tg_sweeper_want_afresh(struct tg_sweeper *sweeper, tg_time change, bool ordered)
{
	pthread_mutex_lock(&sweeper->lock);
	tg_sweeps_want_afresh(&sweeper->sweeps, change);
	sweeper->ordered |= ordered && sweeper->sweeps.again;
	pthread_mutex_unlock(&sweeper->lock);
}

tg_time tg_sweeper_run(struct tg_sweeper *sweeper)
{
	osm_opensm_t *osm = sweeper->osm;
	enum tg_sweep sweep = TG_SWEEP_NONE;
	tg_time deadline = TG_NEVER;

	pthread_mutex_lock(&sweeper->lock);
	if ((osm->subn.opt.sweep_on_trap || sweeper->ordered) && osm->subn.sweeping_enabled &&
	    osm->subn.sm_state == IB_SMINFO_STATE_MASTER) {
		sweep = tg_sweeps_next(&sweeper->sweeps, tg_now());
		deadline = tg_sweeps_deadline(&sweeper->sweeps);
	}
	pthread_mutex_unlock(&sweeper->lock);

	if (sweep == TG_SWEEP_HEAVY)
		osm->subn.force_heavy_sweep = TRUE;
	if (sweep != TG_SWEEP_NONE)
		osm_sm_signal(&osm->sm, OSM_SIGNAL_SWEEP);
	return deadline;
}

void tg_sweeper_note(struct tg_sweeper *sweeper, osm_epi_event_id_t stage)
{
	enum tg_sweep served = TG_SWEEP_NONE;

	pthread_mutex_lock(&sweeper->lock);
	if (stage == OSM_EVENT_ID_HEAVY_SWEEP_START)
		tg_sweeps_started(&sweeper->sweeps, tg_now());
	else if (stage == OSM_EVENT_ID_HEAVY_SWEEP_DONE)
		served = tg_sweeps_discovered(&sweeper->sweeps);
	else if (stage != OSM_EVENT_ID_UCAST_ROUTING_DONE)
		tg_sweeps_finished(&sweeper->sweeps, tg_now());
	sweeper->ordered &= !served;
	pthread_mutex_unlock(&sweeper->lock);

	/* Routing comes next, on this thread, and its cache knows nothing of our wishes. */
	if (served == TG_SWEEP_HEAVY && sweeper->osm->subn.opt.use_ucast_cache)
		osm_ucast_cache_invalidate(&sweeper->osm->sm.ucast_mgr);
}
