/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The copy of a master's records as it crosses the fabric. See docs/protocols.md. */
#ifndef SERVICE_INBAND_COPY_H
#define SERVICE_INBAND_COPY_H

#include "service/inband/request.h"

#define TG_COPY_LEAST_ROOM 16384

/*
 * Writes as many as fit of the parts that differ from what the standby has. `time` is the present,
 * by the snapshot's clock. Returns the length, or 0 if nothing differs.
 */
size_t tg_copy_write(uint8_t *bytes, size_t room, const struct tg_snapshot *snapshot, tg_time time,
		     const struct tg_digests *theirs);

/* Takes any bytes. Good ones fill the empty snapshot in `copy`, and update `digests`. */
bool tg_copy_read(const uint8_t *bytes, size_t length, struct tg_copy *copy,
		  struct tg_digests *digests);

#endif
