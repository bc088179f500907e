// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Applies the words of event_plugin_options to the table of options. */
#include <glib.h>

#include "config/options.h"
#include "config/words.h"

static bool set(struct tg_options *options, const struct tg_option *option, const char *text)
{
	return tg_option_types[option->type].parse(option, text, (char *)options + option->offset);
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
	g_autofree char *value = tg_option_value(option, options);
	g_autofree char *kept = tg_span_printable((struct tg_span){ value, strlen(value) });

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
