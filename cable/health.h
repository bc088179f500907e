/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The causes that a cable has. Each ends after a clean time, which doubles with each relapse. A
 * change queues one of the cable's meters, and the worker then takes the configured action.
 */
#ifndef CABLE_HEALTH_H
#define CABLE_HEALTH_H

#include "cable/tables.h"

/* Whether there are fewer than `most`, once those that are needless have gone. */
bool tg_health_make_room(struct tg_ledger *ledger, uint32_t most, tg_time now);

/* Finds or adds the cable's health; a new one is about `side`. NULL if there is no room. */
struct tg_health *tg_health_get(struct tg_ledger *ledger, struct tg_cable *cable, unsigned int side,
				tg_time now);
void tg_health_drop(struct tg_ledger *ledger, struct tg_health *health);

/* The cause has shown at the health's subject. If it is new, an event gives the evidence. */
__attribute__((format(printf, 5, 6))) void tg_health_raise(struct tg_ledger *ledger,
							   struct tg_health *health,
							   enum tg_cause cause, tg_time now,
							   const char *format, ...);

/* `why` is for an event, or NULL for none. */
void tg_health_end(struct tg_ledger *ledger, struct tg_health *health, enum tg_cause cause,
		   const char *why, tg_time now);

/* Has a lasting cause stored, or its end. */
void tg_health_store(struct tg_ledger *ledger, struct tg_health *health);

/* Has its timers looked at when the first of its causes may end. */
void tg_health_schedule(struct tg_ledger *ledger, const struct tg_health *health);

/* Ends all causes, with no event. */
void tg_health_forget(struct tg_ledger *ledger, const struct tg_cable *cable, tg_time now);

/* The same, but for those that the inventory still shows. */
void tg_health_reset(struct tg_ledger *ledger, const struct tg_cable *cable, tg_time now);

/* After one of its meters has been served. */
void tg_health_follow_traps(struct tg_ledger *ledger, struct tg_cable *cable, tg_time now);

/* After new rules: has each health looked at again. */
void tg_health_review(struct tg_ledger *ledger, tg_time now);

/* If a sweep was skipped for its link, asks for it now. */
void tg_health_catch_up_sweep(struct tg_ledger *ledger, struct tg_health *health);

/* After anything else has changed a cause. */
void tg_health_changed(struct tg_ledger *ledger, struct tg_health *health, tg_time now);

/* Goes through some of the healths, once `health_due` has come. */
void tg_health_run_timers(struct tg_ledger *ledger, tg_time now);

/* When the cause will end if it does not show again, or TG_NEVER. */
tg_time tg_health_until(const struct tg_ledger *ledger, const struct tg_health *health,
			enum tg_cause cause);

/* The cause for which the policy would disable the link, or TG_CAUSES. Traps go by their meters. */
enum tg_cause tg_health_disabling_cause(const struct tg_ledger *ledger,
					const struct tg_cable *cable);

/* Whether routes are to keep off the link for a cause, and whether that is flapping. */
bool tg_health_avoids(const struct tg_ledger *ledger, const struct tg_cable *cable);
bool tg_health_is_damped(const struct tg_ledger *ledger, const struct tg_cable *cable);

#endif
