/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A struct as a JSON object, by a table of its fields that serves both writing and reading. */
#ifndef RECORD_FIELDS_H
#define RECORD_FIELDS_H

#include <jansson.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TG_WHY_SIZE 96

enum tg_field_type {
	TG_FIELD_END, /* of the table */
	TG_FIELD_FLAG,
	TG_FIELD_COUNT, /* unsigned, of any size */
	TG_FIELD_RATE, /* a double, to two places */
	TG_FIELD_REAL, /* a double, as it is */
	TG_FIELD_TEXT,
	TG_FIELD_GUID,
	TG_FIELD_TIME, /* a tg_time since 1970; always nullable */
	TG_FIELD_CHOICE, /* an enum, by `name_of`; an empty name is null */
	TG_FIELD_SET, /* bits, as an array of their `name_of` */
	TG_FIELD_COUNTS, /* an array of uint64_t, keyed by `name_of` */
	TG_FIELD_OBJECT, /* a struct with `fields` */
};

enum tg_field_flag {
	TG_NULLABLE = 1 << 0, /* zero is null; an object is zero if its first eight bytes are */
	TG_OPTIONAL = 1 << 1, /* release 1.0.0 does not write it */
	TG_ADDED = 1 << 2, /* optional even if the whole is asked for */
};

struct tg_field {
	const char
		*key; /* NULL has the keys of counts or of an object stand among the outer ones */
	enum tg_field_type type;
	size_t offset;
	size_t size;
	unsigned int flags;
	const char *(*name_of)(unsigned int value); /* NULL beyond the last */
	const struct tg_field *fields;
	uint64_t most; /* of a count, if less than its size allows */
};

#define TG_FIELD(owner, name, kind, member, ...)                                           \
	{                                                                                  \
		.key = (name), .type = TG_FIELD_##kind, .offset = offsetof(owner, member), \
		.size = sizeof(((owner *)0)->member), __VA_ARGS__                          \
	}

/* An object of some of the outer struct's own fields. */
#define TG_GROUP(name, ...)                                         \
	{                                                           \
		.key = (name), .type = TG_FIELD_OBJECT, __VA_ARGS__ \
	}

/* The text at that index, or NULL beyond the last. */
#define TG_NTH(index, ...)                                                    \
	((index) < sizeof((const char *[]){ __VA_ARGS__ }) / sizeof(char *) ? \
		 (const char *[]){ __VA_ARGS__ }[index] :                     \
		 NULL)

/* Adds the keys to `object`, and returns it. */
json_t *tg_fields_write(json_t *object, const struct tg_field *fields, const void *data);

/*
 * Fills a zeroed struct. Unknown keys are ignored, and texts are made safe to print. False if a key
 * is missing or wrong, which `why` then names. `whole` asks for the optional keys too.
 */
bool tg_fields_read(const json_t *object, const struct tg_field *fields, void *data, bool whole,
		    char why[TG_WHY_SIZE]);

/* Any bytes; those that are not UTF-8 become U+FFFD. NULL becomes null. */
json_t *tg_json_text(const char *text);

/* One that is too large for a JSON integer becomes the largest. */
json_t *tg_json_count(uint64_t count);

/* 0x and 16 lowercase digits. */
json_t *tg_json_guid(uint64_t guid);

/* RFC 3339 in UTC, to the millisecond, from microseconds since 1970. */
json_t *tg_json_time(int64_t microseconds);
bool tg_json_read_time(const json_t *json, uint64_t *nanoseconds);

#endif
