// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/watch-file.h"

#include "config/conf-file.h"
#include "config/words.h"
#include "trap/text.h"

#define PREFIX "trapguard."
#define MOST_KIB 64 /* each word costs a copy of the rest of its line */

/* No other plugin shares these words, so one without our prefix is ours too. */
static void add_words(GString *all, const char *line)
{
	struct tg_word word;

	while (tg_next_word(&line, &word)) {
		const char *bare = word.text.start + strspn(word.text.start, "-");
		g_autofree char *prefixed = word.ours ? NULL : g_strconcat(PREFIX, bare, NULL);
		const char *after = prefixed;

		if (prefixed && tg_next_word(&after, &word))
			line = bare + (after - prefixed) - strlen(PREFIX);
		g_string_append_len(all, word.text.start, (gssize)word.text.length);
		g_string_append_c(all, ' ');
	}
}

/* A # in quotes is part of a name, such as "Rack #1.ndt". */
static void cut_comment(char *line)
{
	for (; *line && *line != '#'; line++)
		if (strchr("\"'", *line))
			line = strchr(line + 1, *line) ?: line;
	*line = '\0';
}

/* A line of opensm.conf may have been pasted in. */
static void add_line(GString *all, char *line)
{
	static const char key[] = "event_plugin_options";

	cut_comment(line);
	g_strstrip(line);
	add_words(all, g_str_has_prefix(line, key) ? line + strlen(key) : line);
}

unsigned int tg_watch_options_read(struct tg_options *options, const char *path, bool optional,
				   const char *line, tg_complain_fn *complain, void *context)
{
	g_autoptr(GString) all = g_string_new(NULL);
	g_autoptr(GError) error = NULL;
	size_t size = 0;
	const bool absent = optional && !g_file_test(path, G_FILE_TEST_EXISTS);
	g_autofree char *text = absent ? NULL : tg_conf_load(path, &size, &error);
	char *rest = text && g_str_has_prefix(text, TG_BYTE_ORDER_MARK) ?
			     text + strlen(TG_BYTE_ORDER_MARK) :
			     text;

	if (text && strlen(text) < size)
		g_set_error(&error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
			    "%s: the file is binary or UTF-16, not plain text", path);
	else if (text && size > MOST_KIB << 10)
		g_set_error(&error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
			    "%s: larger than the limit of %d KiB", path, MOST_KIB);
	if (error && complain)
		complain(context, error->message);
	while (rest && !error)
		add_line(all, strsep(&rest, "\r\n"));
	if (line)
		add_words(all, line);
	return tg_options_parse(options, all->str, complain, context) + !!error;
}
