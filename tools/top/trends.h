/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The recent rates of the ports that `top` shows. No I/O, and time is an argument. */
#ifndef TOOLS_TOP_TRENDS_H
#define TOOLS_TOP_TRENDS_H

#include "tools/print/format.h"

#define TG_TREND_LENGTH 60

struct tg_trends {
	GHashTable *ports; /* NULL at first */
	tg_time sampled;
};

/* Takes a sample of each row, and forgets the ports that are not among them. */
void tg_trends_sample(struct tg_trends *trends, const json_t *rows, tg_time now);
void tg_trends_clear(struct tg_trends *trends);

/* The last `length` samples, newest at the right, scaled to the highest. Blank means no trap. */
char *tg_trends_sparkline(const struct tg_trends *trends, const json_t *row, unsigned int length,
			  bool utf8);

#endif
