/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Fetches the master's records and inventory for a standby, and once more as that takes over. After
 * that it asks nothing and takes nothing. It has no I/O, clock or threads, and is driven like the
 * server.
 */
#ifndef SERVICE_INBAND_COPIER_H
#define SERVICE_INBAND_COPIER_H

#include "record/status.h"
#include "service/inband/request.h"
#include "fabric/inventory.h"

#define TG_COPY_INTERVAL TG_SEC
#define TG_COPY_ANSWER_TIME (500 * TG_MSEC)
#define TG_COPY_SILENCE (1500 * TG_MSEC) /* in the middle of a transfer */
#define TG_COPY_HANDOVER_TIME (10 * TG_SEC) /* for the last copy */
#define TG_COPY_SETTLING TG_MINUTE /* see struct tg_merge */

enum tg_copy_outcome {
	TG_COPY_TAKEN,
	TG_COPY_MISSED, /* for a cause that may pass */
	TG_COPY_REFUSED, /* until somebody changes a setting */
	TG_COPY_UNSERVED, /* likewise: the master is up, and has no service that gives copies */
};

struct tg_copier_sink {
	void *context;
	void (*merge)(void *context, struct tg_merge *merge);
	/* After each try. `failure` is NULL if the copy was taken. */
	void (*outcome)(void *context, uint16_t lid, enum tg_copy_outcome outcome,
			const char *failure, tg_time asked_at);
	void (*expect)(void *context, const struct tg_inventory_list *list);
};

struct tg_copier;

/* `seed` is for TIDs. NULL without memory. */
struct tg_copier *tg_copier_new(const struct tg_copier_sink *sink, uint32_t seed);
void tg_copier_free(struct tg_copier *copier);

/* Before taking packets. True if the port is to be read, to find out where the master is. */
bool tg_copier_run(struct tg_copier *copier, bool master, uint64_t key, tg_time now);

/* This SM has begun or ended a discovery, perhaps to take over from a master that has found it. */
void tg_copier_note_sweep(struct tg_copier *copier);

/* The port has named another SM as its master. */
void tg_copier_locate(struct tg_copier *copier, const struct ibrmpp_address *master);

/* Takes any bytes. */
void tg_copier_feed(struct tg_copier *copier, const struct ibrmpp_address *from, const uint8_t *mad,
		    size_t length, tg_time now);

bool tg_copier_take(struct tg_copier *copier, struct ibrmpp_packet *packet, tg_time now);
tg_time tg_copier_deadline(const struct tg_copier *copier);

#endif
