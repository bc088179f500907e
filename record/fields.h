/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A table of a struct's fields, each with a key. Every encoding is written and read by these. */
#ifndef RECORD_FIELDS_H
#define RECORD_FIELDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum tg_field_type {
	TG_FIELD_END, /* of the table */
	TG_FIELD_FLAG,
	TG_FIELD_COUNT, /* unsigned, of any size */
	TG_FIELD_RATE, /* a double, which JSON has to two places */
	TG_FIELD_REAL, /* a double, as it is */
	TG_FIELD_TEXT,
	TG_FIELD_GUID,
	TG_FIELD_TIME, /* a tg_time; always nullable */
	TG_FIELD_SECONDS, /* a tg_time that is a duration */
	TG_FIELD_CHOICE, /* an enum, by `name_of`; an empty name is null */
	TG_FIELD_SET, /* bits, by `name_of` */
	TG_FIELD_LIST, /* an array of structs with `fields`; only JSON has it */
	TG_FIELD_COUNTS, /* an array of uint64_t, keyed by `name_of` */
	TG_FIELD_OBJECTS, /* an array of nullable structs with `fields`, keyed by `name_of` */
	TG_FIELD_OBJECT, /* a struct with `fields` */
};

enum tg_field_flag {
	TG_NULLABLE = 1 << 0, /* zero is null; an object is zero if its first eight bytes are */
	TG_ADDED = 1 << 1, /* older files and plugins lack the key, and it is then zero */
};

struct tg_field {
	const char *key; /* NULL puts the keys of its members among the outer ones */
	enum tg_field_type type;
	size_t offset;
	size_t size; /* for an array of structs, that of one */
	unsigned int flags;
	const char *(*name_of)(unsigned int value); /* NULL beyond the last */
	const struct tg_field *fields;
	uint64_t most; /* of a count, if less than its size allows; or the room in a list */
	size_t length_offset; /* of the uint32_t that has a list's length */
};

#define TG_FIELD(owner, name, kind, member, ...)                                           \
	{                                                                                  \
		.key = (name), .type = TG_FIELD_##kind, .offset = offsetof(owner, member), \
		.size = sizeof(((owner *)0)->member), __VA_ARGS__                          \
	}

#define TG_FIRST_OF(...) __VA_ARGS__[0]
#define TG_LIST(owner, name, member, length, table)                                      \
	TG_FIELD(owner, name, LIST, TG_FIRST_OF(member), TG_ADDED, .fields = (table),    \
		 .most = sizeof(((owner *)0)->member) / sizeof(((owner *)0)->member[0]), \
		 .length_offset = offsetof(owner, length))

/* An object of some of the outer struct's own fields. */
#define TG_GROUP(name, ...)                                         \
	{                                                           \
		.key = (name), .type = TG_FIELD_OBJECT, __VA_ARGS__ \
	}

/* Describes a member of counts, objects or an object. False beyond the last. */
bool tg_field_member(const struct tg_field *field, unsigned int index, struct tg_field *member);

/* The value of a choice, or the bit of a set, that has this name; or -1. */
int tg_field_find(const struct tg_field *field, const char *name);

/* The unsigned integer of that size, or the bits of a double. */
static inline uint64_t tg_field_load(const void *at, size_t size)
{
	uint64_t value;

	switch (size) {
	case sizeof(uint8_t):
		return *(const uint8_t *)at;
	case sizeof(uint16_t):
		return *(const uint16_t *)at;
	case sizeof(uint32_t):
		return *(const uint32_t *)at;
	default:
		return *(uint64_t *)memcpy(&value, at, sizeof(value));
	}
}

/* False if it does not fit. */
static inline bool tg_field_store(void *at, size_t size, uint64_t value)
{
	switch (size) {
	case sizeof(uint8_t):
		return (*(uint8_t *)at = value) == value;
	case sizeof(uint16_t):
		return (*(uint16_t *)at = value) == value;
	case sizeof(uint32_t):
		return (*(uint32_t *)at = value) == value;
	default:
		return memcpy(at, &value, sizeof(value));
	}
}

#endif
