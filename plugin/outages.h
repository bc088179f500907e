/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The links that we switch off. OpenSM forgets a link that is down, and the host behind it, so
 * both ends are remembered here. Under the work lock.
 */
#ifndef PLUGIN_OUTAGES_H
#define PLUGIN_OUTAGES_H

#include "plugin/osm.h"

#include "trap/event.h"
#include "trap/guards.h"

#define TG_MAX_OUTAGES 4096

enum tg_outage_phase {
	TG_OUTAGE_OVER, /* released automatically, and kept for a day in case it relapses */
	TG_OUTAGE_REHEARSED, /* dry_run would have disabled it */
	TG_OUTAGE_DISABLING,
	TG_OUTAGE_OFF,
	TG_OUTAGE_ENABLING,
};

struct tg_outage {
	struct tg_cable cable; /* `end` is the port that babbled, or that the operator named */
	char reason[TG_REASON_SIZE];
	enum tg_outage_phase phase;
	tg_time since;
	tg_time check_at;
	bool asked; /* the port has been sent a PortInfo, and its answer is to be looked at */
	bool at_peer; /* the peer is the end that is switched off */
	bool ordered; /* the last step, off or on, was an operator's */
	uint8_t relapses;
	uint8_t attempts; /* to enable it */
};

struct tg_outages {
	struct tg_budget budget;
	struct tg_budget rehearsal_budget;
	uint32_t count;
	struct tg_outage list[TG_MAX_OUTAGES];
};

/* By either end of the cable. */
struct tg_outage *tg_outages_find(struct tg_outages *outages, uint64_t guid, uint8_t port);

/* The cable's entry, with its relapses, or else a new one that is over; NULL if there is no room.
 */
struct tg_outage *tg_outages_add(struct tg_outages *outages, const struct tg_cable *cable);

/* Another entry may move into its place. */
void tg_outages_remove(struct tg_outages *outages, struct tg_outage *outage);

static inline bool tg_outage_is_off(const struct tg_outage *outage)
{
	return outage && outage->phase >= TG_OUTAGE_OFF;
}

static inline const struct tg_end *tg_outage_target(const struct tg_outage *outage)
{
	return outage->at_peer ? &outage->cable.peer : &outage->cable.end;
}

/* These two also need the subnet lock. The port is NULL if it has left the subnet. */
osm_physp_t *tg_outage_port(const struct tg_outage *outage, osm_subn_t *subnet);

/* The port's cable as the subnet has it, or as we remember it if it is switched off. */
void tg_outages_cable(struct tg_outages *outages, osm_subn_t *subnet,
		      const struct tg_source *source, struct tg_cable *cable);

#endif
