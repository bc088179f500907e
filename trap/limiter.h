/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A rate limit with a burst, kept as the time at which the bucket will be full again. */
#ifndef TRAP_LIMITER_H
#define TRAP_LIMITER_H

#include "trap/time.h"

struct tg_limiter {
	tg_time interval;
	uint32_t burst;
	tg_time full_at;
};

/* When the next one may pass. */
static inline tg_time tg_limiter_ready(const struct tg_limiter *limiter)
{
	return tg_since(limiter->full_at, (limiter->burst - 1) * limiter->interval);
}

static inline bool tg_limiter_take(struct tg_limiter *limiter, tg_time now)
{
	if (tg_limiter_ready(limiter) > now)
		return false;
	limiter->full_at = tg_after(tg_later(limiter->full_at, now), limiter->interval);
	return true;
}

static inline void tg_limiter_refund(struct tg_limiter *limiter)
{
	limiter->full_at = tg_since(limiter->full_at, limiter->interval);
}

#endif
