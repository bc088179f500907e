// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/options.h"

#include <glib.h>
#include <inttypes.h>

#include "config/value.h"
#include "config/words.h"

#define OPTION(field, type) #field, TG_OPTION_##type, offsetof(struct tg_options, field)

/* A new row needs its entry in opensm.conf.sample and trapguard-options(5); a test checks that. */
const struct tg_option tg_option_table[] = {
	{ OPTION(report_interval, DURATION), "10s", 100 * TG_MSEC, TG_HOUR,
	  "time between reminders about a noisy port" },
	{ OPTION(report_timeout, DURATION), "1s", 50 * TG_MSEC, TG_MINUTE,
	  "time for a subscriber to answer a Report" },
	{ OPTION(report_rate, COUNT), "1000", 1, 100000, "Reports a second, for the whole fabric" },
	{ OPTION(report_window, COUNT), "16", 1, 64, "unanswered Reports to one subscriber" },
	{ OPTION(max_in_flight, COUNT), "256", 2, 500, "unanswered Reports to all subscribers" },
	{ OPTION(max_subscribers, COUNT), "2048", 1, 16384, "subscribers served at one time" },
	{ OPTION(max_ports, COUNT), "131072", 16, 1048576, "ports tracked at one time" },
	{ 0 },
};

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

static const struct {
	/* Leaves `field` alone if it fails. */
	bool (*parse)(const struct tg_option *option, const char *text, void *field);
	char *(*format)(const void *field);
	char *(*describe)(const struct tg_option *option);
} types[] = {
	[TG_OPTION_DURATION] = { parse_duration, format_duration, describe_duration },
	[TG_OPTION_COUNT] = { parse_count, format_count, describe_count },
};

char *tg_option_value(const struct tg_option *option, const struct tg_options *options)
{
	return types[option->type].format((const char *)options + option->offset);
}

char *tg_option_allowed(const struct tg_option *option)
{
	return types[option->type].describe(option);
}

static bool set(struct tg_options *options, const struct tg_option *option, const char *text)
{
	return types[option->type].parse(option, text, (char *)options + option->offset);
}

static char *unknown_key(void)
{
	GString *reason = g_string_new("no such option; the keys are");

	for (const struct tg_option *option = tg_option_table; option->key; option++)
		g_string_append_printf(reason, " %s%s", option->key, option[1].key ? "," : "");
	return g_string_free(reason, FALSE);
}

static char *wrong_value(const struct tg_options *options, const struct tg_option *option,
			 bool missing)
{
	g_autofree char *allowed = tg_option_allowed(option);
	g_autofree char *kept = tg_option_value(option, options);

	return g_strdup_printf("%s takes %s%s; it stays %s", option->key, missing ? "= and " : "",
			       allowed, kept);
}

/* Returns NULL, or why the word is wrong. */
static char *apply(struct tg_options *options, const struct tg_word *word)
{
	g_autofree char *text = g_strndup(word->value.start, word->value.length);

	for (const struct tg_option *option = tg_option_table; option->key; option++)
		if (tg_span_is(word->key, option->key))
			return set(options, option, text) ? NULL :
							    wrong_value(options, option, !*text);
	return unknown_key();
}

unsigned int tg_options_parse(struct tg_options *options, const char *line,
			      tg_complain_fn *complain, void *context)
{
	unsigned int wrong = 0;
	struct tg_word word;

	*options = (struct tg_options){ 0 };
	for (const struct tg_option *option = tg_option_table; option->key; option++)
		set(options, option, option->fallback);

	while (line && tg_next_word(&line, &word)) {
		g_autofree char *reason = word.ours ? apply(options, &word) : NULL;

		wrong += reason != NULL;
		if (reason && complain) {
			g_autofree char *typed = tg_span_printable(word.text);
			g_autofree char *message = g_strdup_printf("%s: %s", typed, reason);

			complain(context, message);
		}
	}
	return wrong;
}
