// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/sweeps.h"

/* OpenSM does not say when a light sweep ends. */
#define LIGHT_GAP TG_SEC

/* Nor does it when a heavy sweep is abandoned. */
#define LONGEST_SWEEP (2 * TG_MINUTE)

void tg_sweeps_want(struct tg_sweeps *sweeps, enum tg_sweep sweep)
{
	if (sweep > sweeps->wanted)
		sweeps->wanted = sweep;
}

void tg_sweeps_want_after(struct tg_sweeps *sweeps, tg_time change)
{
	if (sweeps->started > change)
		return;
	sweeps->wanted = TG_SWEEP_HEAVY;
	sweeps->again = true;
}

tg_time tg_sweeps_deadline(const struct tg_sweeps *sweeps)
{
	if (sweeps->wanted == TG_SWEEP_NONE)
		return TG_NEVER;
	if (sweeps->running)
		return tg_after(sweeps->started, LONGEST_SWEEP);
	return sweeps->wanted == TG_SWEEP_LIGHT ? sweeps->light_after : sweeps->heavy_after;
}

enum tg_sweep tg_sweeps_next(struct tg_sweeps *sweeps, tg_time now)
{
	enum tg_sweep sweep = sweeps->wanted;

	if (!tg_is_due(tg_sweeps_deadline(sweeps), now))
		return TG_SWEEP_NONE;
	if (sweep == TG_SWEEP_LIGHT) {
		sweeps->wanted = TG_SWEEP_NONE;
		sweeps->running = false;
		sweeps->light_after = tg_after(now, LIGHT_GAP);
	} else {
		tg_sweeps_started(sweeps, now);
	}
	return sweep;
}

void tg_sweeps_started(struct tg_sweeps *sweeps, tg_time now)
{
	sweeps->running = true;
	sweeps->again = false;
	sweeps->started = now;
}

enum tg_sweep tg_sweeps_discovered(struct tg_sweeps *sweeps)
{
	enum tg_sweep served = sweeps->wanted;

	if (sweeps->again)
		return TG_SWEEP_NONE;
	sweeps->wanted = TG_SWEEP_NONE;
	return served;
}

void tg_sweeps_finished(struct tg_sweeps *sweeps, tg_time now)
{
	/* In a storm OpenSM rests as long as it swept, and the next sweep serves more ports. */
	if (sweeps->running && sweeps->wanted == TG_SWEEP_HEAVY)
		sweeps->heavy_after = tg_after(now, tg_since(now, sweeps->started));
	sweeps->running = false;
}
