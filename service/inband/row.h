/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A record as bytes, for the table of ports and for the standby's copy. See docs/inband.md. */
#ifndef SERVICE_INBAND_ROW_H
#define SERVICE_INBAND_ROW_H

#include "cable/record.h"

/* The fixed places take 3,328 bytes at most, and a later cause 400 with its keys. */
#define TG_LONGEST_ROW (4096 + 400 * TG_CAUSES)

/* Both return the bytes that the row takes, with its length. Reading takes any, and may give 0. */
size_t tg_row_write(uint8_t bytes[TG_LONGEST_ROW], const struct tg_record *row);
size_t tg_row_read(const uint8_t *bytes, size_t length, struct tg_record *row);

#endif
