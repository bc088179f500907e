// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/option-types.h"

#include <glib.h>
#include <inttypes.h>

#include "cable/cause.h"
#include "config/port-spec.h"
#include "config/value.h"
#include "trap/text.h"

#define KIB 1024

static bool parse_duration(const struct tg_option *option, const char *text, void *field)
{
	tg_time duration;

	if (!tg_parse_duration(text, &duration) || duration < option->min || duration > option->max)
		return false;
	*(tg_time *)field = duration;
	return true;
}

static char *format_duration(const void *field)
{
	char text[TG_DURATION_SIZE];

	return g_strdup(tg_format_duration(*(const tg_time *)field, text));
}

static char *describe_duration(const struct tg_option *option)
{
	char min[TG_DURATION_SIZE];
	char max[TG_DURATION_SIZE];

	return g_strdup_printf("a duration from %s to %s", tg_format_duration(option->min, min),
			       tg_format_duration(option->max, max));
}

static bool parse_count(const struct tg_option *option, const char *text, void *field)
{
	uint64_t count;

	if (!tg_parse_count(text, option->min, option->max, &count))
		return false;
	*(uint32_t *)field = (uint32_t)count;
	return true;
}

static char *format_count(const void *field)
{
	return g_strdup_printf("%" PRIu32, *(const uint32_t *)field);
}

static char *describe_count(const struct tg_option *option)
{
	return g_strdup_printf("a whole number from %" PRIu64 " to %" PRIu64, option->min,
			       option->max);
}

static const char size_units[] = "KMG";

static bool parse_size(const struct tg_option *option, const char *text, void *field)
{
	g_autofree char *digits = g_strndup(text, strspn(text, "0123456789"));
	g_autofree char *unit = g_strstrip(g_ascii_strup(text + strlen(digits), -1));
	const char *letter = *unit ? strchr(size_units, *unit) : NULL;
	const char *rest = letter ? unit + 1 + (unit[1] == 'I') : unit;
	const uint64_t scale = letter ? 1ull << 10 * (letter - size_units + 1) : 1;
	uint64_t count;

	if ((*rest && strcmp(rest, "B") != 0) ||
	    !tg_parse_count(digits, 0, option->max / scale, &count) || count * scale < option->min)
		return false;
	*(uint32_t *)field = (uint32_t)(count * scale);
	return true;
}

static char *format_size(const void *field)
{
	uint32_t size = *(const uint32_t *)field;
	unsigned int unit = 0;

	for (; size && size % KIB == 0; size /= KIB)
		unit++;
	return g_strdup_printf("%" PRIu32 "%.*s", size, unit ? 1 : 0, size_units + unit - !!unit);
}

static char *describe_size(const struct tg_option *option)
{
	g_autofree char *min = format_size(&(uint32_t){ option->min });
	g_autofree char *max = format_size(&(uint32_t){ option->max });

	return g_strdup_printf("a size from %s to %s", min, max);
}

/* Without its sign, "2" could as well mean two links. */
static bool parse_share(const struct tg_option *option, const char *text, void *field)
{
	g_autofree char *number = g_strndup(text, strcspn(text, "%"));

	return (!strcmp(text + strlen(number), "%") || !strcmp(text, "0")) &&
	       parse_count(option, g_strstrip(number), field);
}

static char *format_share(const void *field)
{
	return g_strdup_printf("%" PRIu32 "%%", *(const uint32_t *)field);
}

static char *describe_share(const struct tg_option *option)
{
	return g_strdup_printf("a share from %" PRIu64 "%% to %" PRIu64 "%%", option->min,
			       option->max);
}

TG_DEFINE_NAMES(
	tg_action_name, [TG_REPORT] = "report", [TG_AVOID] = "avoid", [TG_DISABLE] = "disable");

static bool parse_action(G_GNUC_UNUSED const struct tg_option *option, const char *text,
			 void *field)
{
	for (unsigned int action = 0; tg_action_name(action); action++) {
		if (!g_ascii_strcasecmp(text, tg_action_name(action))) {
			*(uint32_t *)field = action;
			return true;
		}
	}
	return false;
}

static char *format_action(const void *field)
{
	return g_strdup(tg_action_name(*(const uint32_t *)field));
}

static double rate_with(uint64_t places)
{
	double divisor = 1;

	while (places--)
		divisor *= 10;
	return 1 / divisor;
}

static bool parse_rate(const struct tg_option *option, const char *text, void *field)
{
	char *end;
	const double rate = g_ascii_strtod(text, &end);

	if (g_ascii_strcasecmp(text, "auto") &&
	    (*end || !(rate >= rate_with(option->max) && rate <= rate_with(option->min))))
		return false;
	*(double *)field = rate;
	return true;
}

static char *format_rate(const void *field)
{
	char text[G_ASCII_DTOSTR_BUF_SIZE];
	const double rate = *(const double *)field;

	return g_strdup(rate > 0 ? g_ascii_formatd(text, sizeof(text), "%.15g", rate) : "auto");
}

static char *describe_rate(const struct tg_option *option)
{
	return g_strdup_printf("a number from 1e-%" PRIu64 " to 1e-%" PRIu64 ", or auto",
			       option->max, option->min);
}

static bool parse_switch(G_GNUC_UNUSED const struct tg_option *option, const char *text,
			 void *field)
{
	static const char *const words[] = { "no", "yes", "false", "true", "off", "on", "0", "1" };

	for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
		if (!g_ascii_strcasecmp(text, words[i])) {
			*(bool *)field = i % 2;
			return true;
		}
	}
	return false;
}

static char *format_switch(const void *field)
{
	return g_strdup(*(const bool *)field ? "yes" : "no");
}

static bool parse_text(const struct tg_option *option, const char *text, void *field)
{
	if (strlen(text) > option->max)
		return false;
	/* With the padding, so that two sets of options can be compared as bytes. */
	strncpy(field, text, option->max + 1);
	return true;
}

static char *format_text(const void *field)
{
	return g_strdup(field);
}

static char *replace_guids(const char *path, const char *text)
{
	static const char mark[] = "{guid}";
	GString *expanded = g_string_new(NULL);

	while (*path) {
		if (g_ascii_strncasecmp(path, mark, strlen(mark))) {
			g_string_append_c(expanded, *path++);
		} else {
			g_string_append(expanded, text);
			path += strlen(mark);
		}
	}
	return g_string_free(expanded, FALSE);
}

char *tg_path_expand(const char *path, uint64_t guid)
{
	g_autofree char *text = g_strdup_printf("0x%016" PRIx64, guid);

	return replace_guids(path, text);
}

char *tg_path_pattern(const char *path)
{
	return replace_guids(path, "0x*");
}

/* OpenSM's working folder is / once it is a daemon. */
static bool parse_path(const struct tg_option *option, const char *text, void *field)
{
	g_autofree char *expanded = tg_path_expand(text, 0);

	return (!*text || *text == '/') && strlen(expanded) <= option->max &&
	       parse_text(option, text, field);
}

static char *describe_path(const struct tg_option *option)
{
	return g_strdup_printf("an absolute path of up to %" PRIu64 " bytes", option->max);
}

/* A second word adds to the first: losing a protected port or a plan would be the worse surprise.
 */
static bool add_to_list(const struct tg_option *option, const char *text, void *field)
{
	const char *before = field;
	const bool needs_comma = *before && *text && !g_str_has_suffix(before, ",");
	g_autofree char *list = g_strconcat(before, needs_comma ? "," : "", text, NULL);

	return parse_text(option, list, field);
}

static bool parse_ports(const struct tg_option *option, const char *text, void *field)
{
	return tg_port_list_is_valid(text) && add_to_list(option, text, field);
}

char **tg_path_list_split(const char *list)
{
	g_auto(GStrv) items = g_strsplit(list, ",", -1);
	GPtrArray *paths = g_ptr_array_new();

	for (char **item = items; *item; item++) {
		char *path = g_strstrip(*item);

		path += strspn(path, "\"'");
		path[strcspn(path, "\"")] = '\0';
		if (*path)
			g_ptr_array_add(
				paths, g_strndup(path, strlen(path) - g_str_has_suffix(path, "'")));
	}
	g_ptr_array_add(paths, NULL);
	return (char **)g_ptr_array_free(paths, FALSE);
}

static bool parse_paths(const struct tg_option *option, const char *text, void *field)
{
	g_auto(GStrv) paths = tg_path_list_split(text);

	for (char **path = paths; *path; path++)
		if (**path != '/')
			return false;
	return add_to_list(option, text, field);
}

const struct tg_option_methods tg_option_types[] = {
	[TG_OPTION_DURATION] = { parse_duration, format_duration, describe_duration,
				 .size = sizeof(tg_time) },
	[TG_OPTION_COUNT] = { parse_count, format_count, describe_count, .size = sizeof(uint32_t) },
	[TG_OPTION_SIZE] = { parse_size, format_size, describe_size, .size = sizeof(uint32_t) },
	[TG_OPTION_SHARE] = { parse_share, format_share, describe_share, .size = sizeof(uint32_t) },
	[TG_OPTION_ACTION] = { parse_action, format_action, NULL, sizeof(uint32_t),
			       "report, avoid or disable" },
	[TG_OPTION_RATE] = { parse_rate, format_rate, describe_rate, .size = sizeof(double) },
	[TG_OPTION_SWITCH] = { parse_switch, format_switch, NULL, sizeof(bool), "yes or no" },
	[TG_OPTION_PATH] = { parse_path, format_text, .describe = describe_path },
	[TG_OPTION_GROUP] = { parse_text, format_text, NULL, 0, "a group's name or number" },
	[TG_OPTION_PORTS] = { parse_ports, format_text, NULL, 0,
			      "GUID/PORT, LID/PORT or NAME/PORT, with commas between" },
	[TG_OPTION_PATHS] = { parse_paths, format_text, NULL, 0,
			      "absolute paths, with commas between" },
};

size_t tg_option_size(const struct tg_option *option)
{
	return tg_option_types[option->type].size ?: option->max + 1;
}
