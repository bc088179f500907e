/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The babbling-port policy, for one end of a cable. tg_ledger_observe_trap() decides in constant
 * time and leaves what follows in the meter; tg_policy_serve() hands that out, on another thread.
 */
#ifndef CABLE_DETECT_TRAPS_H
#define CABLE_DETECT_TRAPS_H

#include "cable/tables.h"
#include "trap/time.h"

/* OpenSM's own thresholds. */
#define TG_REPORTED_TRAPS 10
#define TG_TOLERATED_TRAPS 250

/* While a guard holds a link. */
#define TG_GUARDS_GAP (10 * TG_SEC)

enum tg_change {
	TG_RECOVERED = 1 << 0,
	TG_STARTED = 1 << 1,
	TG_EARLY_TRAP = 1 << 2, /* one of the first ten, which OpenSM answers with a light sweep */
	TG_BECAME_CHRONIC = 1 << 3,
	TG_BECAME_NOISY = 1 << 4,
	TG_SUMMARY = 1 << 5, /* the run reached 100, 1,000, 10,000 ... */
	TG_OVER_LIMIT = 1 << 6, /* the disable threshold is reached; check the guards */
	TG_ENDED = 1 << 7, /* a run of several traps, which did not become noisy */
};

/* For a meter from tg_meters_take(). Raises its events, files it, and returns its changes. */
unsigned int tg_policy_serve(struct tg_ledger *ledger, struct tg_meter *meter, tg_time now,
			     struct tg_work *work);

/* A guard keeps the babbling port's link on. Returns whether that, or the reason, is new. */
bool tg_policy_hold(struct tg_ledger *ledger, struct tg_meter *meter, uint8_t hold);
void tg_policy_unhold(struct tg_ledger *ledger, struct tg_meter *meter);

/* The port's link is off: its run stands still until it is reset. */
void tg_policy_freeze(struct tg_ledger *ledger, struct tg_meter *meter);

/* After a restart: the run of a port that was noisy goes on. */
void tg_policy_resume(struct tg_ledger *ledger, struct tg_meter *meter, tg_time since, tg_time now);

/* Ends the port's run whatever its state. Its counts stay. */
void tg_policy_reset(struct tg_ledger *ledger, struct tg_meter *meter);

/* On losing mastership: drops the port's Reports, and ends a run that no master will go on with. */
void tg_policy_stand_down(struct tg_ledger *ledger, struct tg_meter *meter);

/* It has sent over 250 traps too slowly for OpenSM to notice, and is still at it. */
bool tg_meter_is_chronic(const struct tg_meter *meter, tg_time now);

/* A recent rate in four bytes: a count that loses a quarter with each tick of about a second. */
#define TG_TICK_BITS 30
#define TG_TICK ((tg_time)1 << TG_TICK_BITS)
#define TG_TICKS_KEPT 64

/* The count as it stands at `now`, if it was `level` at `then`. */
static inline float tg_rate_decay(float level, tg_time then, tg_time now)
{
	tg_time ticks = tg_since(now >> TG_TICK_BITS, then >> TG_TICK_BITS);

	if (ticks > TG_TICKS_KEPT)
		return 0;
	while (ticks--)
		level *= 0.75f;
	return level;
}

/* Events a second. At a steady rate the count holds three ticks' worth, and this tick's so far. */
static inline double tg_rate_read(float level, tg_time then, tg_time now)
{
	return tg_rate_decay(level, then, now) * (double)TG_SEC /
	       (double)(3 * TG_TICK + now % TG_TICK);
}

#endif
