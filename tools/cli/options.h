/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The command line. After --help or a mistake, none of these functions returns. */
#ifndef TOOLS_CLI_OPTIONS_H
#define TOOLS_CLI_OPTIONS_H

#include "config/port-spec.h"
#include "config/value.h"
#include "tools/cli/message.h"
#include "trap/time.h"

/* Text is taken as a file name, since GLib would refuse UTF-8 in the C locale. */
/* clang-format off */
#define TG_VALUE(name, letter, to, help, what) \
	{ name, letter, 0, G_OPTION_ARG_FILENAME, to, help, what }
#define TG_VALUES(name, letter, to, help, what) \
	{ name, letter, 0, G_OPTION_ARG_FILENAME_ARRAY, to, help, what }
#define TG_FLAG(name, letter, to, help) { name, letter, 0, G_OPTION_ARG_NONE, to, help, NULL }
#define TG_UNTIL_OPTION(to) \
	TG_VALUE("until", 0, to, "End this long ago, or at this date and time", "WHEN")
#define TG_JSON_FLAG(help) TG_FLAG("json", 'j', &tg_json_wanted, help)
/* clang-format on */

extern gboolean tg_json_wanted;

/* The options of a module that several commands use. */
struct tg_option_group {
	const char *title;
	const GOptionEntry *options;
};

struct tg_usage {
	const char *operands; /* such as "PORT... [FILE]"; with a COMMAND, options end at that */
	const char *missing; /* what to say if there are too few; by default, `operands` */
	const char *summary;
	const GOptionEntry *options; /* may be NULL */
	const struct tg_option_group *groups[4]; /* likewise */
};

/* Reads the options, and returns the operands, which end with NULL. */
char **tg_parse_args(const struct tg_usage *usage, char **argv);

G_GNUC_NORETURN void tg_bad_value(const char *option, const char *value, const char *allowed);

/* These read an option's value. If `text` is NULL, they return `usual`. */
uint64_t tg_count_option(const char *option, const char *text, uint64_t least, uint64_t most,
			 uint64_t usual);
tg_time tg_time_option(const char *option, const char *text, tg_time least, tg_time most,
		       tg_time usual);

struct tg_port_spec tg_port_option(const char *text);

/* The same where `source` does not tell a switch's model. It warns of a label. */
struct tg_port_spec tg_numbered_port_option(const char *text, const char *source);

/* Has bit N for each use of names[N], in any letter case, between commas or spaces. 64 at most. */
uint64_t tg_names_option(const char *option, char **values, const char *const *names);

/* In time since 1970. */
struct tg_period {
	tg_time since, until;
};

/*
 * Reads --since and --until: "10m", "2 hours ago", "2026-12-25", "2026-12-25 03:10[:07]", RFC
 * 3339, "03:10", "now", "today", "yesterday" or "@SECONDS". Without a zone it is local time. A bare
 * "03:10" is the last such time, but for --until the first after --since. Without `until` the end
 * is TG_NEVER. Without `since` the start is `usual` before the end, or before now.
 */
struct tg_period tg_period_option(const char *since, const char *until, tg_time usual);

#endif
