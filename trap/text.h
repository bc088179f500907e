/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Text from the fabric, made safe for logs, JSON and terminals. */
#ifndef TRAP_TEXT_H
#define TRAP_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TG_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Whether a Unicode character only draws something, and cannot act on a terminal or a line. */
bool tg_text_is_visible(uint32_t character);

/*
 * Copies as many whole characters as fit, with a NUL. Invalid UTF-8, control characters and
 * invisible ones, such as those that turn the direction of writing, become '?'.
 */
void tg_text_clean(char *clean, size_t size, const char *text);

/* Defines a function that gives the name of each value of an enum, and NULL beyond the last. */
#define TG_DEFINE_NAMES(function, ...)                                               \
	const char *function(unsigned int value)                                     \
	{                                                                            \
		static const char *const names[] = { __VA_ARGS__ };                  \
		return value < sizeof(names) / sizeof(*names) ? names[value] : NULL; \
	}                                                                            \
	_Static_assert(1, "for the semicolon")

#endif
