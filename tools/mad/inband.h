/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Fetches the table of ports across the fabric, from whichever SM is master. */
#ifndef TOOLS_MAD_INBAND_H
#define TOOLS_MAD_INBAND_H

#include <glib.h>
#include <stdint.h>

/*
 * An array of struct tg_record, the worst first, through the port that -C and -P chose. `omitted`
 * counts the rows that the SM had no room for. Says why if it returns NULL.
 */
GArray *tg_inband_fetch(uint64_t key, uint32_t *omitted);

#endif
