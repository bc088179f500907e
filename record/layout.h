/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A struct as a flat row, by its table of fields. The values that a release gave a fixed place come
 * first. Each other value follows as the text KEY=VALUE unless it is zero, and a reader skips the
 * keys that it does not know. A key is a path in the table, such as peer.traps.129 or
 * causes.errors.
 */
#ifndef RECORD_LAYOUT_H
#define RECORD_LAYOUT_H

#include "record/codec.h"
#include "record/fields.h"

#define TG_MOST_COLUMNS 320
#define TG_KEY_SIZE 64
#define TG_FIXED_CAUSES "traps flapping errors degraded"

enum tg_packing {
	TG_PACK_ALL,
	TG_PACK_IF_SET, /* the others are left out if the first is zero */
	TG_PACK_BITS, /* flags in one number, from its lowest bit */
};

/* Some of the fixed places. A list of these ends with a zeroed one, and never changes. */
struct tg_fixed {
	const char *prefix;
	const char *keys; /* with spaces between them */
	enum tg_packing packing;
};

#define TG_FIXED(...)                 \
	{                             \
		.prefix = __VA_ARGS__ \
	}

struct tg_column {
	char key[TG_KEY_SIZE];
	struct tg_field field; /* its offset is from the start of the whole struct */
	uint8_t bit; /* of a flag that is a member of a set */
	uint8_t packing, span; /* of the struct tg_fixed that it is the first of */
};

/* Static and zeroed. Its first use fills it, on any thread. */
struct tg_layout {
	size_t ready;
	unsigned int fixed, count;
	struct tg_column columns[TG_MOST_COLUMNS];
};

const struct tg_layout *tg_layout_get(struct tg_layout *layout, const struct tg_field *fields,
				      const struct tg_fixed *fixed);

/* Writes `data` without changing it, or else reads all of the input into a zeroed struct. */
void tg_layout_walk(const struct tg_layout *layout, struct tg_codec *codec, void *data);

#endif
