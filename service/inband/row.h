/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A record as bytes, for the table of ports and for the standby's copy. See docs/inband.md. */
#ifndef SERVICE_INBAND_ROW_H
#define SERVICE_INBAND_ROW_H

#include "cable/record.h"

#define TG_LONGEST_NUMBER 10
#define TG_LONGEST_ROW 3328 /* under 120 numbers, and 13 texts of up to 161 bytes */

/* One walk over the fields serves both directions, so that they cannot disagree. */
struct tg_codec {
	uint8_t *out; /* NULL when reading */
	const uint8_t *in;
	size_t at;
	size_t length; /* of `in` */
	bool failed;
};

/* Returns `value` when writing, and what it read otherwise. */
uint64_t tg_codec_number(struct tg_codec *codec, uint64_t value, uint64_t most);

/* Both return the bytes that the row takes, with its length. Reading takes any, and may give 0. */
size_t tg_row_write(uint8_t bytes[TG_LONGEST_ROW], const struct tg_record *row);
size_t tg_row_read(const uint8_t *bytes, size_t length, struct tg_record *row);

#endif
