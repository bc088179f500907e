/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the fuzz targets require of text. */
#ifndef TESTS_FUZZ_TEXT_H
#define TESTS_FUZZ_TEXT_H

#include <glib.h>
#include <string.h>

#include "tests/fuzz/input.h"

/* Up to the first NUL, in an allocation of its exact size, so that ASan sees any read past it. */
static inline char *input_text(const uint8_t *data, size_t size)
{
	return g_strndup((const char *)data, strnlen((const char *)data, size));
}

/* Terminated within `size`, valid UTF-8, and with nothing that a terminal or a log would obey. */
static inline void require_clean(const char *text, size_t size)
{
	require(strnlen(text, size) < size);
	require(g_utf8_validate(text, -1, NULL));
	for (; *text; text = g_utf8_next_char(text)) {
		const GUnicodeType type = g_unichar_type(g_utf8_get_char(text));

		require(type != G_UNICODE_CONTROL && type != G_UNICODE_FORMAT);
		require(type != G_UNICODE_LINE_SEPARATOR && type != G_UNICODE_PARAGRAPH_SEPARATOR);
	}
}

static inline void require_message(const char *message)
{
	require(*message);
	require_clean(message, strlen(message) + 1);
}

#endif
