// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/text.h"

#include <glib.h>
#include <string.h>

bool tg_text_is_visible(uint32_t character)
{
	return g_unichar_isprint(character) &&
	       g_unichar_type(character) != G_UNICODE_LINE_SEPARATOR &&
	       g_unichar_type(character) != G_UNICODE_PARAGRAPH_SEPARATOR;
}

void tg_text_clean(char *clean, size_t size, const char *text)
{
	size_t used = 0;

	/* Nearly all text is plain ASCII, and a history has millions of names. */
	while (g_ascii_isprint(*text) && used + 1 < size)
		clean[used++] = *text++;
	while (*text) {
		const gunichar character = g_utf8_get_char_validated(text, -1);
		const gboolean valid = g_unichar_validate(character);
		const gboolean kept = valid && tg_text_is_visible(character);
		const size_t length = valid ? (size_t)g_unichar_to_utf8(character, NULL) : 1;

		if (used + (kept ? length : 1) >= size)
			break;
		memcpy(clean + used, kept ? text : "?", kept ? length : 1);
		used += kept ? length : 1;
		text += length;
	}
	clean[used] = '\0';
}
