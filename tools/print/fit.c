// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/fit.h"

struct tg_text tg_fit_line(const char *text, unsigned int width, bool utf8)
{
	g_autoptr(GString) line = g_string_new(NULL);

	for (; *text; text = g_utf8_next_char(text)) {
		char one[8] = "";
		const int length = g_unichar_to_utf8(g_utf8_get_char(text), one);
		const unsigned int columns = tg_text_width(one);

		if (columns > width)
			break;
		width -= columns;
		if (utf8 || length == 1)
			g_string_append(line, one);
		else
			g_string_append_len(line, "??", columns);
	}
	return tg_text("%s", line->str);
}

struct tg_text tg_fit_name(const char *text, unsigned int width)
{
	const unsigned int head = (width - 1) / 2;
	const char *tail = text;

	if (tg_text_width(text) <= width)
		return tg_text("%s", text);
	while (tg_text_width(tail) > width - 1 - head)
		tail = g_utf8_next_char(tail);
	return tg_text("%s~%s", tg_fit_line(text, head, true).str, tail);
}
