// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A stretch of time, as people type it. */

#include <glib.h>
#include <string.h>

#include "tools/cli/options.h"

static int64_t microseconds(GDateTime *time)
{
	return g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time);
}

/* Supplies what ISO 8601 wants and people leave out: seconds, a leading zero, the whole time. */
static bool read_date(const char *text, int64_t *since)
{
	g_auto(GStrv) parts = g_regex_split_simple(
		"^(\\d{4}-\\d\\d-\\d\\d)(?:[T ] *(\\d\\d?:\\d\\d)(:\\d\\d(?:\\.\\d+)?)? *(Z|UTC|[-+][\\d:]+)?)?$",
		text, 0, 0);
	g_autoptr(GTimeZone) local = g_time_zone_new_local();
	const char *part[] = { "", NULL, "00:00", ":00", "" };
	g_autoptr(GDateTime) time = NULL;
	g_autofree char *full = NULL;

	for (size_t i = 1; parts[0] && parts[i] && i < G_N_ELEMENTS(part); i++)
		if (*parts[i])
			part[i] = strcmp(parts[i], "UTC") == 0 ? "Z" : parts[i];
	if (!part[1])
		return false;
	full = g_strconcat(part[1], part[2][1] == ':' ? "T0" : "T", part[2], part[3], part[4],
			   NULL);
	time = g_date_time_new_from_iso8601(full, local);
	if (time)
		*since = microseconds(time);
	return time;
}

static bool read_clock(const char *clock, int64_t now, int days_back, int64_t *since)
{
	g_autoptr(GDateTime) today = g_date_time_new_from_unix_local(now / G_USEC_PER_SEC);
	g_autoptr(GDateTime) day = g_date_time_add_days(today, -days_back);
	g_autofree char *date = g_date_time_format(day, "%F");
	g_autofree char *text = g_strconcat(date, " ", clock, NULL);

	return read_date(text, since);
}

static bool read_ago(char *text, int64_t now, int64_t *since)
{
	tg_time ago;

	if (g_str_has_suffix(text, " AGO"))
		text[strlen(text) - strlen(" AGO")] = '\0';
	if (!tg_parse_duration(text + (*text == '-'), &ago))
		return false;
	*since = now - (int64_t)(ago / TG_USEC);
	return true;
}

static bool read_moment(char *text, int64_t now, int64_t *since)
{
	uint64_t seconds;

	*since = now;
	if (strcmp(text, "TODAY") == 0 || strcmp(text, "YESTERDAY") == 0)
		return read_clock("00:00", now, *text == 'Y', since);
	if (*text == '@' && tg_parse_count(text + 1, 0, INT64_MAX / G_USEC_PER_SEC, &seconds)) {
		*since = (int64_t)seconds * G_USEC_PER_SEC;
		return true;
	}
	if (read_clock(text, now, 0, since))
		return *since <= now || read_clock(text, now, 1, since);
	return strcmp(text, "NOW") == 0 || read_date(text, since) || read_ago(text, now, since);
}

static tg_time from_microseconds(int64_t moment)
{
	return CLAMP(moment, 0, INT64_MAX / (int64_t)TG_USEC) * TG_USEC;
}

/* `after` is negative unless a time of day is to be the first one after it. */
static int64_t moment_option(const char *option, const char *text, int64_t now, int64_t after)
{
	g_autofree char *upper = g_strstrip(g_ascii_strup(text, -1));
	int64_t moment;

	if (after >= 0 && g_str_is_ascii(upper) && read_clock(upper, after, 0, &moment) &&
	    (moment >= after || read_clock(upper, after, -1, &moment)))
		return moment;
	if (!g_str_is_ascii(upper) || !read_moment(upper, now, &moment))
		tg_bad_value(option, text, "a time such as 10m, 03:10 or '2026-12-25 03:10'");
	return moment;
}

struct tg_period tg_period_option(const char *since, const char *until, tg_time usual)
{
	const int64_t now = g_get_real_time();
	const int64_t start = since ? moment_option("--since", since, now, -1) : -1;
	struct tg_period period = { from_microseconds(start), TG_NEVER };

	if (until)
		period.until = from_microseconds(moment_option("--until", until, now, start));
	if (!since)
		period.since = tg_since(tg_earlier(period.until, from_microseconds(now)), usual);
	if (period.until < period.since)
		tg_usage_error("--until %s is before --since %s", until, since);
	return period;
}
