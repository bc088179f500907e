/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Merges the sweeps that our traps call for. The first goes at once. Later ones wait for the one
 * that is running, because asking for a heavy sweep during discovery makes OpenSM start again.
 */
#ifndef CABLE_SWEEPS_H
#define CABLE_SWEEPS_H

#include "trap/time.h"

/* Each includes those before it. */
enum tg_sweep {
	TG_SWEEP_NONE,
	TG_SWEEP_LIGHT,
	TG_SWEEP_HEAVY,
};

/* Zeroed at first. */
struct tg_sweeps {
	enum tg_sweep wanted;
	bool again; /* a heavy one, whose discovery begins from now on */
	bool running;
	tg_time started;
	tg_time light_after;
	tg_time heavy_after;
};

void tg_sweeps_want(struct tg_sweeps *sweeps, enum tg_sweep sweep);

/* For a change in the fabric at that time, which only a sweep that began later is sure to find. */
void tg_sweeps_want_after(struct tg_sweeps *sweeps, tg_time change);

/* The sweep to ask OpenSM for now, if any. */
enum tg_sweep tg_sweeps_next(struct tg_sweeps *sweeps, tg_time now);
tg_time tg_sweeps_deadline(const struct tg_sweeps *sweeps);

/* The stages of any heavy sweep. The end of its discovery satisfies all earlier requests. */
void tg_sweeps_started(struct tg_sweeps *sweeps, tg_time now);
enum tg_sweep tg_sweeps_discovered(struct tg_sweeps *sweeps);
void tg_sweeps_finished(struct tg_sweeps *sweeps, tg_time now);

#endif
