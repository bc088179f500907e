/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Which traps a listener wants, and the words in which people say so. */
#ifndef TOOLS_LISTEN_FILTER_H
#define TOOLS_LISTEN_FILTER_H

#include "cable/signal.h"

/* All zero, it lets every signal through. */
struct tg_filter {
	bool links; /* trap 128 in place of all the others */
	unsigned int signals; /* a bit for each */
	uint16_t first_lid;
	uint16_t last_lid;
	uint64_t guid;
};

/* "129" or "129,131", in addition to earlier ones. */
bool tg_filter_add_traps(struct tg_filter *filter, const char *text);

/* "7" or "7-0x20". */
bool tg_filter_set_lids(struct tg_filter *filter, const char *text);

/* Hexadecimal, with or without 0x, or with the colons of sysfs. */
bool tg_filter_set_guid(struct tg_filter *filter, const char *text);

bool tg_filter_wants_trap(const struct tg_filter *filter, unsigned int number);
bool tg_filter_matches(const struct tg_filter *filter, const struct tg_notice *notice);

#endif
