// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/format.h"

#include <inttypes.h>
#include <string.h>

int64_t tg_get_count(const json_t *object, const char *key)
{
	return json_integer_value(json_object_get(object, key));
}

double tg_get_real(const json_t *object, const char *key)
{
	return json_number_value(json_object_get(object, key));
}

bool tg_get_flag(const json_t *object, const char *key)
{
	return json_is_true(json_object_get(object, key));
}

const char *tg_get_text(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

int64_t tg_get_time(const json_t *object, const char *key)
{
	g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(tg_get_text(object, key), NULL);

	if (!time)
		return 0;
	return g_date_time_to_unix(time) * G_USEC_PER_SEC + g_date_time_get_microsecond(time);
}

void tg_list_add(GString *list, const char *format, ...)
{
	va_list arguments;

	if (list->len)
		g_string_append(list, ", ");
	va_start(arguments, format);
	g_string_append_vprintf(list, format, arguments);
	va_end(arguments);
}

char *tg_span_text(int64_t span)
{
	const long long seconds = MAX(span, 0) / G_USEC_PER_SEC;
	const long long minutes = seconds / 60, hours = minutes / 60;

	if (hours >= 24)
		return g_strdup_printf("%lldd%02lldh", hours / 24, hours % 24);
	if (hours)
		return g_strdup_printf("%lldh%02lldm", hours, minutes % 60);
	if (minutes)
		return g_strdup_printf("%lldm%02llds", minutes, seconds % 60);
	return g_strdup_printf("%llds", seconds);
}

char *tg_date_text(int64_t time)
{
	const time_t seconds = time / G_USEC_PER_SEC;
	struct tm local;
	char text[32];

	if (!time || !localtime_r(&seconds, &local) ||
	    !strftime(text, sizeof(text), "%Y-%m-%d %H:%M:%S", &local))
		return g_strdup("-");
	return g_strdup(text);
}

char *tg_clock_text(int64_t time)
{
	g_autofree char *now = tg_date_text(g_get_real_time());
	g_autofree char *text = tg_date_text(time);
	const size_t date = strlen("2026-12-25 ");

	return g_strdup(strncmp(text, now, date) == 0 ? text + date : text);
}

char *tg_ago_text(int64_t time)
{
	g_autofree char *span = tg_span_text(g_get_real_time() - time);

	return time ? g_strconcat(span, " ago", NULL) : g_strdup("-");
}

char *tg_rate_text(double rate)
{
	if (rate < 0.005)
		return g_strdup("0");
	return g_strdup_printf("%.*f", rate < 1 ? 2 : rate < 10 ? 1 : 0, rate);
}

static char *port_of(const json_t *end, const char *key)
{
	g_autofree char *node = tg_safe_text(tg_get_text(end, key));

	if (!*node)
		return g_strdup("-");
	return g_strdup_printf("%s/%" PRId64, node, tg_get_count(end, "port"));
}

char *tg_end_text(const json_t *end)
{
	return port_of(end, *tg_get_text(end, "name") ? "name" : "guid");
}

char *tg_end_guid_text(const json_t *end)
{
	return port_of(end, "guid");
}

char *tg_cable_text(const json_t *item)
{
	const json_t *peer = json_object_get(item, "peer");
	g_autofree char *near = tg_end_text(item);
	g_autofree char *far = tg_end_text(peer);

	return json_is_object(peer) ? g_strconcat(near, " <-> ", far, NULL) : g_strdup(near);
}

/* With the LID, since many switches may have one name. */
static void append_counts(GString *line, const json_t *event)
{
	const json_t *traps = json_object_get(event, "traps");

	g_string_append_printf(
		line, " [LID %" PRId64 ", 129:%" PRId64 " 130:%" PRId64 " 131:%" PRId64 "]",
		tg_get_count(event, "lid"), tg_get_count(traps, "129"), tg_get_count(traps, "130"),
		tg_get_count(traps, "131"));
}

char *tg_event_text(const json_t *event)
{
	g_autofree char *time = tg_date_text(tg_get_time(event, "time"));
	g_autofree char *cable = tg_cable_text(event);
	g_autoptr(GString) line = g_string_new(time);

	g_string_append_printf(line, "  %-9s  ", tg_get_text(event, "event"));
	if (*tg_get_text(event, "guid"))
		g_string_append_printf(line, "%s: ", cable);
	g_string_append(line, tg_get_text(event, "detail"));
	if (json_is_integer(json_object_get(event, "uid")))
		g_string_append_printf(line, " (uid %" PRId64 ")", tg_get_count(event, "uid"));
	if (tg_get_flag(event, "muted"))
		g_string_append(line, " (muted)");
	if (json_object_get(event, "traps"))
		append_counts(line, event);
	return tg_safe_text(line->str);
}
