/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Sends our own SMPs and brings their answers. They go through OpenSM's port, but not through its
 * queue or its count of outstanding SMPs, for which each phase of a sweep waits. Each user has
 * slots of its own, for one SMP each.
 */
#ifndef PLUGIN_OSM_WIRE_H
#define PLUGIN_OSM_WIRE_H

#include "plugin/osm/osm.h"

#include "cable/switch-query.h"
#include "service/thread.h"

#define TG_UNICAST_SLOTS 32
#define TG_MULTICAST_SLOTS 8

enum {
	TG_FIRST_PROBE_SLOT,
	TG_FIRST_INSPECTION_SLOT = TG_PROBES,
	TG_AUDIT_SLOT = TG_FIRST_INSPECTION_SLOT + TG_INSPECTIONS,
	TG_FIRST_UNICAST_SLOT,
	TG_FIRST_MULTICAST_SLOT = TG_FIRST_UNICAST_SLOT + TG_UNICAST_SLOTS,
	TG_SLOTS = TG_FIRST_MULTICAST_SLOT + TG_MULTICAST_SLOTS,
};

struct tg_packet {
	const uint8_t *route; /* the port out of each node on the way; NULL if there is none */
	uint8_t hop_count;
	ib_net16_t attribute;
	uint32_t modifier;
	uint64_t m_key;
	const void *data; /* IB_SMP_DATA_SIZE bytes to set; NULL for a Get */
	const osm_madw_context_t *context; /* if given, OpenSM sees a good answer too */
};

struct tg_echo {
	_Alignas(uint64_t) uint8_t data[IB_SMP_DATA_SIZE];
	bool good; /* it came, with status 0 */
};

/* NULL without memory. */
struct tg_wire *tg_wire_new(osm_opensm_t *osm);
void tg_wire_free(struct tg_wire *wire);

/* Once the port's callbacks lead to tg_wire_complete(). Until then every SMP fails unsent. */
void tg_wire_open(struct tg_wire *wire);

/* Under any lock. The slot gets exactly one echo, if only a bad one, and `bell` then rings. */
void tg_wire_queue(struct tg_wire *wire, unsigned int slot, const struct tg_packet *packet,
		   struct tg_wakeup *wakeup);

/*
 * Sends what is queued, with no lock held: a send that fails takes the vendor layer's mutex, under
 * which perfmgr takes the subnet lock.
 */
void tg_wire_flush(struct tg_wire *wire);

/* Frees the slot if its echo has come. */
bool tg_wire_take(struct tg_wire *wire, unsigned int slot, struct tg_echo *echo);

enum tg_sender_kind {
	TG_SENT_BY_OPENSM,
	TG_SENT_BY_US,
	TG_SENT_FOR_BOTH, /* by us, and OpenSM is to see a good answer */
};

/* For each SMP that has ended. `answer` is NULL unless it came with status 0. */
enum tg_sender_kind tg_wire_complete(struct tg_wire *wire, const ib_smp_t *request,
				     const ib_smp_t *answer);

/* Whether OpenSM has no SMP of its own under way. */
bool tg_wire_is_ours(struct tg_wire *wire);

/* How many of OpenSM's own multicast blocks have ended. The next rings `bell`, if given. */
uint64_t tg_wire_multicast_sets(struct tg_wire *wire, struct tg_wakeup *wakeup);

#endif
