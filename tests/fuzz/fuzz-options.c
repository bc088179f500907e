// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* event_plugin_options: its words, each type of value, and ports. */
#include <math.h>

#include "config/options.h"
#include "config/port-spec.h"
#include "config/value.h"
#include "config/words.h"
#include "tests/fuzz/text.h"

#define LONGEST_LINE (TG_LIST_SIZE + 100) /* enough to overfill the largest value */

static struct tg_options defaults;

static void complain(void *count, const char *message)
{
	require_message(message);
	++*(unsigned int *)count;
}

static bool is_within(struct tg_span part, struct tg_span whole)
{
	return part.start >= whole.start && part.length <= whole.length &&
	       part.start + part.length <= whole.start + whole.length;
}

/* A port that was read names the ends that it describes, and no other port of that node. */
static void check_port(struct tg_span text)
{
	struct tg_port end = { .id.guid = 1 };
	struct tg_port_spec spec;

	if (tg_port_spec_parse(&spec, text.start, text.length))
		return;
	require(spec.name[0] && memchr(spec.name, 0, sizeof(spec.name)));
	require(spec.port >= TG_ANY_PORT && spec.port <= UINT8_MAX);
	require(spec.lid < 0xc000 && !(spec.lid && spec.guid));
	while (tg_port_spec_next_reading(&spec))
		continue;
	if (*spec.cage)
		return;
	memcpy(end.name, spec.name, sizeof(end.name));
	end.id.number = spec.port;
	require(tg_port_spec_match(&spec, &end) >= TG_MATCH_NAME);
	end.id.number = spec.last_port;
	require(tg_port_spec_match(&spec, &end) >= TG_MATCH_NAME);
	end.id.number++;
	require(!tg_port_spec_match(&spec, &end) == (spec.port != TG_ANY_PORT));
}

/* Returns how many words are ours. */
static unsigned int check_words(const char *line)
{
	struct tg_span rest = { line, strlen(line) };
	unsigned int ours = 0;
	struct tg_word word;

	while (tg_next_word(&line, &word)) {
		require(word.text.length && is_within(word.text, rest));
		require(line == word.text.start + word.text.length);
		rest = (struct tg_span){ line, rest.length - (line - rest.start) };
		if (!word.ours)
			continue;
		require(is_within(word.key, word.text) && is_within(word.value, word.text));
		check_port(word.value);
		ours++;
	}
	return ours;
}

/* Durations are printed to the microsecond, and text is measured by its length. */
static uint64_t amount(const struct tg_option *option, const void *field)
{
	if (option->type == TG_OPTION_DURATION)
		return *(const tg_time *)field / TG_USEC * TG_USEC;
	if (option->type == TG_OPTION_RATE && !(*(const double *)field > 0))
		return option->min; /* auto */
	if (option->type == TG_OPTION_RATE)
		return (uint64_t)-floor(log10(*(const double *)field) + 1e-9);
	if (tg_option_is_number(option) || option->type == TG_OPTION_ACTION)
		return *(const uint32_t *)field;
	if (option->type == TG_OPTION_SWITCH)
		return *(const bool *)field;
	return strnlen(field, option->max + 1);
}

/* Whatever was typed, the value is in range, and what we print for it reads back the same. */
static void check_value(const struct tg_option *option, const struct tg_options *options)
{
	const uint64_t value = amount(option, (const char *)options + option->offset);
	g_autofree char *text = NULL;
	struct tg_options again = { 0 };
	void *field = (char *)&again + option->offset;

	require(value >= option->min && value <= option->max);
	if (value == amount(option, (const char *)&defaults + option->offset))
		return;
	text = tg_option_value(option, options);
	require(option->type != TG_OPTION_PATH || !*text || *text == '/');
	require(tg_option_types[option->type].parse(option, text, field));
	require(amount(option, field) == value);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	g_autofree char *line = input_text(data, MIN(size, LONGEST_LINE));
	unsigned int complaints = 0, wrong;
	struct tg_options options;

	if (!defaults.max_ports)
		tg_options_parse(&defaults, NULL, NULL, NULL);
	wrong = tg_options_parse(&options, line, complain, &complaints);
	require(wrong == complaints && wrong <= check_words(line));
	for (const struct tg_option *option = tg_option_table; option->key; option++)
		check_value(option, &options);
	check_port((struct tg_span){ (const char *)data, size });
	return 0;
}
