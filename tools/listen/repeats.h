/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Tells a Report that was sent again from a new one. No I/O, and time is an argument. */
#ifndef TOOLS_LISTEN_REPEATS_H
#define TOOLS_LISTEN_REPEATS_H

#include "trap/notice.h"
#include "trap/time.h"

#define TG_REPEATS_MOST 16384
#define TG_REPEATS_LIFETIME (30 * TG_SEC) /* far longer than an SM goes on retrying */

/* The latest Reports, in a ring. Set `count` to 0 when the SM starts afresh, and so its TIDs. */
struct tg_repeats {
	uint64_t count;
	struct tg_repeat {
		uint64_t tid;
		uint64_t subject; /* who reported what */
		tg_time time;
	} ring[TG_REPEATS_MOST];
};

/* True if this Report was seen before. Remembers it if not. */
bool tg_repeats_check(struct tg_repeats *repeats, uint16_t sm_lid, uint64_t tid,
		      const struct tg_notice *notice, tg_time now);

#endif
