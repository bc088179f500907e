// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Searches the logs of a demo's children. A missing file has no lines. */
#include "tools/demo/children.h"

GPtrArray *tg_grep(const char *path, const char *pattern)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, NULL);
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *text = NULL;

	g_file_get_contents(path, &text, NULL, NULL);
	for (char *rest = text; rest && *rest;) {
		const char *line = strsep(&rest, "\n");

		if (g_regex_match(regex, line, 0, NULL))
			g_ptr_array_add(lines, g_strdup(line));
	}
	return lines;
}

unsigned int tg_grep_count(const char *path, const char *pattern)
{
	g_autoptr(GPtrArray) lines = tg_grep(path, pattern);

	return lines->len;
}

struct tg_text tg_grep_line(const char *path, const char *pattern, bool last)
{
	g_autoptr(GPtrArray) lines = tg_grep(path, pattern);

	return tg_text("%s", lines->len ? (char *)lines->pdata[last ? lines->len - 1 : 0] : "");
}
