// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/listen/repeats.h"

bool tg_repeats_check(struct tg_repeats *repeats, uint16_t sm_lid, uint64_t tid,
		      const struct tg_notice *notice, tg_time now)
{
	const uint64_t subject = (uint64_t)sm_lid << 48 | (uint64_t)notice->trap << 32 |
				 (uint64_t)notice->lid << 16 | notice->port;

	for (uint64_t i = 0; i < repeats->count && i < TG_REPEATS_MOST; i++) {
		const struct tg_repeat *seen = &repeats->ring[i];

		if (seen->tid == tid && seen->subject == subject &&
		    tg_since(now, seen->time) < TG_REPEATS_LIFETIME)
			return true;
	}
	repeats->ring[repeats->count++ % TG_REPEATS_MOST] = (struct tg_repeat){ tid, subject, now };
	return false;
}
