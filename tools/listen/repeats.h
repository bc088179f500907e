/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Tells a Report that was sent again from a new one. No I/O, and time is an argument. */
#ifndef TOOLS_LISTEN_REPEATS_H
#define TOOLS_LISTEN_REPEATS_H

#include <glib.h>

#include "trap/notice.h"
#include "trap/time.h"

#define TG_REPEATS_MOST 16384
#define TG_REPEATS_LIFETIME (30 * TG_SEC) /* far longer than an SM goes on retrying */

struct tg_repeats {
	GHashTable *seen;
	GQueue by_age;
};

void tg_repeats_init(struct tg_repeats *repeats);
void tg_repeats_destroy(struct tg_repeats *repeats);

/* For when the SM has started afresh, and with it its TIDs. */
void tg_repeats_forget(struct tg_repeats *repeats);

/* True if this Report was seen before. Remembers it if not. */
bool tg_repeats_check(struct tg_repeats *repeats, uint16_t sm_lid, uint64_t tid,
		      const struct tg_notice *notice, tg_time now);

#endif
