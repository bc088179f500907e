// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/value.h"

#include <glib.h>
#include <inttypes.h>
#include <string.h>

#define BLANKS " \t\r\n"
/* Later decimals are dropped, so that the products in add_term() cannot overflow. */
#define FINEST_FRACTION 1000000000

/* Longest first. The first name is the one that we write. */
static const struct unit {
	tg_time length;
	const char *names[6];
} units[] = {
	{ 7 * (24 * TG_HOUR), { "w", "wk", "wks", "week", "weeks" } },
	{ 24 * TG_HOUR, { "d", "day", "days" } },
	{ TG_HOUR, { "h", "hr", "hrs", "hour", "hours" } },
	{ TG_MINUTE, { "m", "min", "mins", "minute", "minutes" } },
	{ TG_SEC, { "s", "sec", "secs", "second", "seconds" } },
	{ TG_MSEC, { "ms", "msec", "msecs", "millisecond", "milliseconds" } },
	{ TG_USEC, { "us", "usec", "usecs", "microsecond", "microseconds" } },
};

struct decimal {
	tg_time whole;
	tg_time numerator;
	tg_time denominator;
};

static const struct unit *find_unit(const char *text, size_t length)
{
	for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
		for (const char *const *name = units[i].names; *name; name++)
			if (strlen(*name) == length && !g_ascii_strncasecmp(*name, text, length))
				return &units[i];
	return NULL;
}

bool tg_is_duration_unit(const char *text, size_t length)
{
	return find_unit(text, length) != NULL;
}

/* Returns what follows the number, or NULL. */
static const char *read_decimal(const char *at, struct decimal *number)
{
	*number = (struct decimal){ .denominator = 1 };
	if (!g_ascii_isdigit(at[*at == '.']))
		return NULL;
	for (; g_ascii_isdigit(*at); at++)
		if (__builtin_mul_overflow(number->whole, 10, &number->whole) ||
		    __builtin_add_overflow(number->whole, *at - '0', &number->whole))
			return NULL;
	if (*at != '.')
		return at;
	for (at++; g_ascii_isdigit(*at); at++) {
		if (number->denominator < FINEST_FRACTION) {
			number->numerator = number->numerator * 10 + (*at - '0');
			number->denominator *= 10;
		}
	}
	return at;
}

static bool add_term(tg_time *sum, const struct decimal *number, tg_time unit)
{
	tg_time fraction = unit / number->denominator * number->numerator +
			   unit % number->denominator * number->numerator / number->denominator;
	tg_time whole;

	return !__builtin_mul_overflow(number->whole, unit, &whole) &&
	       !__builtin_add_overflow(*sum, whole, sum) &&
	       !__builtin_add_overflow(*sum, fraction, sum);
}

bool tg_parse_duration(const char *text, tg_time *duration)
{
	const struct unit *previous = NULL;
	const char *at = text + strspn(text, BLANKS);
	tg_time sum = 0;

	do {
		const struct unit *unit;
		struct decimal number;
		size_t length = 0;

		at = read_decimal(at, &number);
		if (!at)
			return false;
		at += strspn(at, BLANKS);
		while (g_ascii_isalpha(at[length]))
			length++;
		unit = *at || previous ? find_unit(at, length) : find_unit("s", 1);
		/* Units must descend: "5s 5s" is a slip and not ten seconds. */
		if (!unit || (previous && unit <= previous) ||
		    !add_term(&sum, &number, unit->length))
			return false;
		previous = unit;
		at += length + strspn(at + length, BLANKS);
	} while (*at);
	*duration = sum;
	return true;
}

bool tg_parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count)
{
	g_autofree char *digits = g_strstrip(g_strdup(text));
	bool hex = !g_ascii_strncasecmp(digits, "0x", 2);
	guint64 number;

	if (!g_ascii_string_to_unsigned(hex ? digits + 2 : digits, hex ? 16 : 10, min, max, &number,
					NULL))
		return false;
	*count = number;
	return true;
}

const char *tg_format_duration(tg_time duration, char text[TG_DURATION_SIZE])
{
	const struct unit *unit = find_unit(duration ? "d" : "s", 1);

	while (unit < &units[G_N_ELEMENTS(units) - 1] && duration % unit->length)
		unit++;
	g_snprintf(text, TG_DURATION_SIZE, "%" PRIu64 "%s", duration / unit->length,
		   unit->names[0]);
	return text;
}
