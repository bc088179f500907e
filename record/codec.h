/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Numbers and texts one after another: each after a tab, or else as LEB128 and counted bytes. */
#ifndef RECORD_CODEC_H
#define RECORD_CODEC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TG_LONGEST_NUMBER 10 /* in LEB128 */

/* The same calls write and read, so that the two directions cannot disagree. */
struct tg_codec {
	uint8_t *out; /* NULL when reading */
	const uint8_t *in;
	size_t at;
	size_t length; /* of `in`, or the room in `out` */
	bool tabs;
	bool failed; /* the input is wrong, or the output has no room */
};

/* Each returns `value` when writing, and otherwise what it read, or 0 if that is above `most`. */
uint64_t tg_codec_number(struct tg_codec *codec, uint64_t value, uint64_t most);
uint64_t tg_codec_guid(struct tg_codec *codec, uint64_t value);

/* Either way the text is made safe to print, and is cut to fit `size`. */
void tg_codec_text(struct tg_codec *codec, char *text, size_t size);

#endif
