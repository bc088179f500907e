/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Fetches the table of ports across the fabric, from whichever SM is master. */
#ifndef TOOLS_MAD_INBAND_H
#define TOOLS_MAD_INBAND_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* What the SM has left out. */
struct tg_table_gaps {
	uint32_t omitted; /* rows that it had no room for */
	bool filtered; /* any that share no P_Key with this port */
};

/*
 * An array of struct tg_record, the worst first, through the port that -C and -P chose.
 * Says why if it returns NULL.
 */
GArray *tg_inband_fetch(uint64_t key, struct tg_table_gaps *gaps);

#endif
