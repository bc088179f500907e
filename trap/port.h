/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What is known of one physical port. */
#ifndef TRAP_PORT_H
#define TRAP_PORT_H

#include "trap/notice.h"
#include "trap/time.h"

/* From TG_NOISY on, a port is kept out of routing. */
enum tg_state {
	TG_QUIET,
	TG_ACTIVE,
	TG_NOISY,
	TG_HELD, /* the policy would disable it, and a guard says no */
	TG_DISABLING,
	TG_DISABLED,
};

/* What routing made of a noisy port's link to another switch. */
enum tg_routed {
	TG_AS_USUAL,
	TG_AVOIDED,
	TG_NEEDED,
};

/* The origin of a trap. GUID and port number identify it; the rest is as last seen. */
struct tg_source {
	uint64_t guid;
	uint32_t producer;
	uint16_t lid;
	uint8_t port;
	uint8_t type;
};

/* A held-back trap touches only the first cache line. */
struct tg_port {
	struct tg_source source;
	tg_time last;
	uint64_t traps[TG_TRAP_KINDS];
	uint32_t run; /* traps in this run, or in the last one if the port is quiet */
	uint8_t state;
	uint8_t seen; /* a bit for each kind in this run */
	uint8_t held_back; /* a bit for each kind that is owed a reminder */
	bool queued;
	float level; /* see trap/rate.h */
	uint8_t streak; /* traps under a minute apart, whatever the runs */
	bool chronic;
	bool reminding; /* a timer is set for what is held back */
	bool ordered; /* an operator is disabling it */

	tg_time first;
	tg_time run_start;
	tg_time reported_at[TG_TRAP_KINDS];
	union {
		tg_time ask_at; /* whether it may be disabled */
		tg_time attempted_at; /* while it is being disabled */
	};
	tg_time muted_until;
	uint16_t changes; /* enum tg_change, not yet handed to the caller */
	uint8_t reports[TG_TRAP_KINDS]; /* the same for Reports */
	uint8_t attempts;
	uint8_t routed;
	uint8_t hold; /* enum tg_hold */
} __attribute__((aligned(64)));

static inline bool tg_port_is_muted(const struct tg_port *port, tg_time now)
{
	return now < port->muted_until;
}

static inline bool tg_same_port(const struct tg_source *a, const struct tg_source *b)
{
	return a->guid == b->guid && a->port == b->port;
}

#endif
