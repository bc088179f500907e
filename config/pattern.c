// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/pattern.h"

#include <glib.h>
#include <string.h>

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

size_t tg_pattern_length(const char *list)
{
	const char *end = list;

	while (*end && *end != ',')
		end += range_length(end) ?: 1;
	return end - list;
}
