// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/pattern.h"

#include <glib.h>
#include <string.h>

#define MOST_RANGES 64 /* in one name; each is a level of recursion */

/* With its brackets, or 0. */
static size_t range_length(const char *text)
{
	const size_t inside = *text == '[' ? strspn(text + 1, G_CSET_DIGITS ",-") : 0;

	return inside && g_ascii_isdigit(text[1]) && text[inside + 1] == ']' ? inside + 2 : 0;
}

bool tg_is_pattern(const char *text)
{
	for (; *text; text++)
		if (range_length(text))
			return true;
	return false;
}

/* A leading zero is part of a name: [01-16] has "07" and not "7". */
static bool has_number(const char *range, const char *digits, size_t count)
{
	const guint64 number = g_ascii_strtoull(digits, NULL, 10);

	for (char *end = (char *)range; *end == '[' || *end == ',';) {
		const char *start = end + 1;
		const guint64 first = g_ascii_strtoull(start, &end, 10);
		const size_t width = end - start;
		const guint64 last = *end == '-' ? g_ascii_strtoull(end + 1, &end, 10) : first;

		if (first <= number && number <= last &&
		    (count == width || (count > width && *digits != '0')))
			return true;
	}
	return false;
}

const char *tg_pattern_skip(const char *pattern, const char *name)
{
	while (*pattern) {
		const size_t digits = range_length(pattern) ? strspn(name, G_CSET_DIGITS) : 0;

		if (digits && has_number(pattern, name, digits)) {
			pattern += range_length(pattern);
			name += digits;
		} else if (g_ascii_tolower(*pattern++) != g_ascii_tolower(*name++)) {
			return NULL;
		}
	}
	return name;
}

static bool expand(GString *start, const char *rest, GPtrArray *names, size_t most)
{
	size_t length;

	while (*rest && !range_length(rest))
		g_string_append_c(start, *rest++);
	length = start->len;
	if (!*rest) {
		g_ptr_array_add(names, g_strdup(start->str));
		return names->len <= most;
	}
	for (char *end = (char *)rest; *end == '[' || *end == ',';) {
		const char *digits = end + 1;
		const guint64 first = g_ascii_strtoull(digits, &end, 10);
		const int width = (int)(end - digits);
		const guint64 last = *end == '-' ? g_ascii_strtoull(end + 1, &end, 10) : first;

		/* One that goes downwards is a mistake, so it is left to match nothing. */
		if (last < first)
			return expand(g_string_append(g_string_truncate(start, length), rest), "",
				      names, most);
		for (guint64 number = first; number <= last; number++) {
			g_string_append_printf(g_string_truncate(start, length),
					       "%0*" G_GUINT64_FORMAT, width, number);
			if (!expand(start, rest + range_length(rest), names, most))
				return false;
		}
	}
	return true;
}

bool tg_pattern_expand(const char *pattern, GPtrArray *names, size_t most)
{
	g_autoptr(GString) start = g_string_new(NULL);
	size_t ranges = 0;

	for (const char *each = pattern; *each; each++)
		ranges += *each == '[';
	return ranges <= MOST_RANGES && expand(start, pattern, names, most);
}

size_t tg_pattern_length(const char *list)
{
	const char *end = list;

	while (*end && *end != ',')
		end += range_length(end) ?: 1;
	return end - list;
}
