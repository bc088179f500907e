// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/words.h"

#include <glib.h>
#include <string.h>

#include "config/options.h"
#include "config/value.h"

#define PREFIX "trapguard."
#define BLANKS " \t\r\n\v\f"
#define QUOTES "\"'"
#define COMMAS ",;"
#define SEPARATORS BLANKS QUOTES COMMAS
#define LONGEST_QUOTED 80

static bool is_one_of(char c, const char *set)
{
	return c && strchr(set, c);
}

static struct tg_span span(const char *start, const char *end)
{
	return (struct tg_span){ start, (size_t)(end - start) };
}

/* Returns the key of our word at `at`, or NULL. Other plugins' habit of dashes does no harm. */
static const char *after_prefix(const char *at)
{
	at += strspn(at, "-");
	return g_ascii_strncasecmp(at, PREFIX, strlen(PREFIX)) ? NULL : at + strlen(PREFIX);
}

static bool starts_option(const char *at)
{
	return after_prefix(at) || at[strcspn(at, SEPARATORS "=")] == '=' ||
	       (at[0] == '-' && !g_ascii_isdigit(at[1]));
}

/* A comma stays in the value unless an option follows, so that "1,000" is never read as 1. */
static const char *end_of_piece(const char *at)
{
	for (;; at++) {
		at += strcspn(at, SEPARATORS);
		if (!is_one_of(*at, COMMAS) || !at[1] || is_one_of(at[1], SEPARATORS) ||
		    starts_option(at + 1))
			return at;
	}
}

static bool is_unit(const char *text, size_t length)
{
	static const char *const sizes[] = { "b", "k", "kb", "kib", "mb", "mib", "g", "gb", "gib" };

	for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
		if (tg_span_is(span(text, text + length), sizes[i]))
			return true;
	return tg_is_duration_unit(text, length);
}

/* Likewise for a blank: "500 ms" is not 500 seconds, nor "10 000" ten. */
static const char *end_of_value(const char *start)
{
	const char *end = end_of_piece(start);

	while (g_ascii_isdigit(*start) || *start == '.') {
		const char *next = end + strspn(end, BLANKS);
		size_t length = strcspn(next, SEPARATORS);

		if (starts_option(next) || !(g_ascii_isdigit(*next) || is_unit(next, length)))
			break;
		end = end_of_piece(next);
	}
	return end;
}

static const char *closing_quote(const char *at)
{
	return is_one_of(*at, QUOTES) ? strchr(at + 1, *at) : NULL;
}

/* Returns the item that follows a comma at `at`, or NULL if the list ends there. */
static const char *next_item(const char *at)
{
	const char *bare;

	at += strspn(at, BLANKS);
	if (*at != ',')
		return NULL;
	at += strspn(at, BLANKS ",");
	bare = at + strspn(at, QUOTES);
	return *bare && !is_one_of(*bare, SEPARATORS) && !starts_option(bare) ? at : NULL;
}

/* The name may be in quotes, with or without its port number. */
static const char *end_of_item(const char *at)
{
	const char *quote = closing_quote(at);

	if (quote && quote[1] != '/')
		return quote + 1;
	for (at = quote ? quote + 1 : at + strspn(at, QUOTES);; at++) {
		at += strcspn(at, SEPARATORS);
		/* Switches have names such as "MF0;leaf1:MQM8700/U1". */
		if (*at != ';' || !at[1] || is_one_of(at[1], SEPARATORS) || starts_option(at + 1))
			return at;
	}
}

static const char *end_of_list(const char *at)
{
	const char *end = end_of_item(at);

	while ((at = next_item(end)))
		end = end_of_item(at);
	return end;
}

static bool takes_list(struct tg_span key)
{
	for (const struct tg_option *option = tg_option_table; option->key; option++)
		if (tg_span_is(key, option->key))
			return option->type >= TG_OPTION_PORTS;
	return false;
}

/* `at` is just past the equals sign. Returns the end of the word. */
static const char *read_value(const char *at, bool list, struct tg_span *value)
{
	const char *start = at + strspn(at, BLANKS);
	const char *end = closing_quote(start);

	if (start > at && starts_option(start + strspn(start, QUOTES)))
		return at;
	if (end && (!list || end_of_list(start) == end + 1)) {
		*value = span(start + 1, end);
		return end + 1;
	}
	/* OpenSM may have taken the closing quote for that of the whole line. */
	if (!end)
		start += strspn(start, QUOTES);
	end = list ? end_of_list(start) : end_of_value(start);
	*value = span(start, end);
	return end;
}

static const char *read_ours(const char *key, struct tg_word *word)
{
	const char *end = key + strcspn(key, SEPARATORS "=");
	const char *equals = end + strspn(end, BLANKS);

	word->ours = true;
	word->key = span(key, end);
	word->value = span(end, end);
	return *equals == '=' ? read_value(equals + 1, takes_list(word->key), &word->value) : end;
}

static const char *skip_foreign(const char *at)
{
	const char *end = at + strcspn(at, SEPARATORS);
	const char *quote = end[-1] == '=' ? closing_quote(end) : NULL;

	return quote ? quote + 1 : end;
}

bool tg_next_word(const char **cursor, struct tg_word *word)
{
	const char *start = *cursor + strspn(*cursor, SEPARATORS);
	const char *key = after_prefix(start);

	if (!*start)
		return false;
	*word = (struct tg_word){ 0 };
	*cursor = key ? read_ours(key, word) : skip_foreign(start);
	word->text = span(start, *cursor);
	return true;
}

bool tg_span_is(struct tg_span typed, const char *name)
{
	if (typed.length != strlen(name))
		return false;
	for (size_t i = 0; i < typed.length; i++)
		if ((typed.start[i] == '-' ? '_' : g_ascii_tolower(typed.start[i])) != name[i])
			return false;
	return true;
}

char *tg_span_printable(struct tg_span text)
{
	GString *printable = g_string_new(NULL);

	for (size_t i = 0; i < MIN(text.length, LONGEST_QUOTED); i++) {
		if (g_ascii_isprint(text.start[i]))
			g_string_append_c(printable, text.start[i]);
		else
			g_string_append_printf(printable, "\\x%02x", (unsigned char)text.start[i]);
	}
	if (text.length > LONGEST_QUOTED)
		g_string_append(printable, "...");
	return g_string_free(printable, FALSE);
}
