/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The recent rates of the ports that `top` shows. No I/O, and time is an argument. */
#ifndef TOOLS_TOP_TRENDS_H
#define TOOLS_TOP_TRENDS_H

#include "tools/print/rows.h"

#define TG_TREND_LENGTH 60

struct tg_trends {
	GHashTable *ports; /* NULL at first */
	tg_time sampled;
};

/* Takes a sample of each row, and forgets the ports that are not among them. */
void tg_trends_sample(struct tg_trends *trends, const GArray *rows, tg_time now);

/* A sampled port's last `length` rates, the newest last, scaled to the highest. Blank is none. */
struct tg_text tg_trends_sparkline(const struct tg_trends *trends, const struct tg_end_record *end,
				   unsigned int length, bool utf8);

#endif
