// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/sweeps.h"

void tg_sweeper_want(struct tg_core *core, enum tg_sweep sweep, bool ordered)
{
	struct tg_sweeper *sweeper = &core->sweeper;
	TG_LOCK_SCOPE(&sweeper->lock);

	tg_sweeps_want(&sweeper->sweeps, sweep);
	sweeper->ordered |= ordered;
}

void tg_sweeper_want_after(struct tg_core *core, tg_time change, bool ordered)
{
	struct tg_sweeper *sweeper = &core->sweeper;
	TG_LOCK_SCOPE(&sweeper->lock);

	tg_sweeps_want_after(&sweeper->sweeps, change);
	sweeper->ordered |= ordered && sweeper->sweeps.again;
}

tg_time tg_sweeper_run(struct tg_core *core)
{
	const struct tg_sm_settings settings = TG_SM(core, settings);
	struct tg_sweeper *sweeper = &core->sweeper;
	enum tg_sweep sweep = TG_SWEEP_NONE;
	tg_time deadline = TG_NEVER;

	pthread_mutex_lock(&sweeper->lock);
	if ((settings.rules.sweep_on_trap || sweeper->ordered) && !settings.rules.sweep_off &&
	    settings.state == TG_SM_MASTER) {
		sweep = tg_sweeps_next(&sweeper->sweeps, TG_SM(core, now));
		deadline = tg_sweeps_deadline(&sweeper->sweeps);
	}
	pthread_mutex_unlock(&sweeper->lock);
	if (sweep)
		TG_SM(core, sweep, sweep);
	return deadline;
}

bool tg_sweeper_note(struct tg_core *core, enum tg_sweep_stage stage)
{
	struct tg_sweeper *sweeper = &core->sweeper;
	enum tg_sweep served = TG_SWEEP_NONE;

	pthread_mutex_lock(&sweeper->lock);
	if (stage == TG_SWEEP_BEGUN)
		tg_sweeps_started(&sweeper->sweeps, TG_SM(core, now));
	else if (stage == TG_SWEEP_DISCOVERED)
		served = tg_sweeps_discovered(&sweeper->sweeps);
	else if (stage == TG_SWEEP_ENDED || stage == TG_ROLE_CHANGED)
		tg_sweeps_finished(&sweeper->sweeps, TG_SM(core, now));
	sweeper->ordered &= !served;
	pthread_mutex_unlock(&sweeper->lock);
	return served == TG_SWEEP_HEAVY;
}
