/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* How each type of option is read, written and described. */
#ifndef CONFIG_OPTION_TYPES_H
#define CONFIG_OPTION_TYPES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum tg_option_type {
	TG_OPTION_DURATION, /* a tg_time */
	TG_OPTION_COUNT, /* a uint32_t */
	TG_OPTION_SIZE, /* a uint32_t, of bytes */
	TG_OPTION_SHARE, /* a uint32_t, per cent */
	TG_OPTION_ACTION, /* a uint32_t, of enum tg_action */
	TG_OPTION_RATE, /* a double, or 0 for auto; `min` and `max` are the places after the point
			 */
	TG_OPTION_SWITCH, /* a bool */
	TG_OPTION_PATH, /* this and the rest: a string of at most `max` bytes */
	TG_OPTION_GROUP,
	TG_OPTION_PORTS,
	TG_OPTION_PATHS,
};

struct tg_option {
	const char *key;
	enum tg_option_type type;
	size_t offset; /* in struct tg_options */
	const char *fallback; /* the default, as it would be typed */
	uint64_t min;
	uint64_t max;
	const char *help;
};

static inline bool tg_option_is_number(const struct tg_option *option)
{
	return option->type >= TG_OPTION_COUNT && option->type <= TG_OPTION_SHARE;
}

/* NULL beyond the last. */
const char *tg_action_name(unsigned int value);

/* With the GUID in place of each {guid}, in any letter case. g_free() it. */
char *tg_path_expand(const char *path, uint64_t guid);

/* The same as a pattern for glob(), where the GUID is not known. */
char *tg_path_pattern(const char *path);

/* The paths of such an option, without their quotes. g_strfreev() them. */
char **tg_path_list_split(const char *list);

/* Of its field in struct tg_options. */
size_t tg_option_size(const struct tg_option *option);

struct tg_option_methods {
	/* Leaves `field` alone if it fails. */
	bool (*parse)(const struct tg_option *option, const char *text, void *field);
	char *(*format)(const void *field);
	char *(*describe)(const struct tg_option *option); /* NULL if `allowed` says it */
	size_t size; /* 0 for a string */
	const char *allowed;
};

/* By enum tg_option_type. */
extern const struct tg_option_methods tg_option_types[];

#endif
