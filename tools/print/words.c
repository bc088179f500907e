// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/words.h"

#include <inttypes.h>
#include <string.h>

#include "fabric/names.h"

tg_time tg_wall_now(void)
{
	return g_get_real_time() * TG_USEC;
}

struct tg_text tg_span_text(tg_time span)
{
	const unsigned long long seconds = span / TG_SEC, minutes = seconds / 60,
				 hours = minutes / 60;

	if (hours >= 24)
		return tg_text("%llud%02lluh", hours / 24, hours % 24);
	if (hours)
		return tg_text("%lluh%02llum", hours, minutes % 60);
	return minutes ? tg_text("%llum%02llus", minutes, seconds % 60) : tg_text("%llus", seconds);
}

struct tg_text tg_date_text(tg_time time)
{
	const time_t seconds = (time_t)(time / TG_SEC);
	struct tg_text text = { "-" };
	struct tm local;

	if (time && localtime_r(&seconds, &local))
		strftime(text.str, sizeof(text.str), "%Y-%m-%d %H:%M:%S", &local);
	return text;
}

struct tg_text tg_clock_text(tg_time time)
{
	const struct tg_text text = tg_date_text(time);
	const size_t date = strlen("2026-12-25 ");

	return strncmp(text.str, tg_date_text(tg_wall_now()).str, date) ?
		       text :
		       tg_text("%s", text.str + date);
}

struct tg_text tg_ago_text(tg_time time)
{
	return time ? tg_text("%s ago", tg_span_text(tg_since(tg_wall_now(), time)).str) :
		      tg_text("-");
}

struct tg_text tg_rate_text(double rate)
{
	return rate < 0.005 ? tg_text("0") :
			      tg_text("%.*f",
				      rate < 1	? 2 :
				      rate < 10 ? 1 :
						  0,
				      rate);
}

struct tg_text tg_guid_text(const struct tg_port *port)
{
	return port->id.guid ? tg_text("0x%016" PRIx64 "/%u", port->id.guid, port->id.number) :
			       tg_text("-");
}

struct tg_text tg_node_text(const struct tg_port *port)
{
	if (!*port->name)
		return tg_text("0x%016" PRIx64, port->id.guid);
	return port->name_shared ? tg_text("%s@0x%016" PRIx64, port->name, tg_node_guid(port)) :
				   tg_text("%s", port->name);
}

struct tg_text tg_port_text(const struct tg_port *port)
{
	return *port->name ? tg_text("%s/%u", tg_node_text(port).str, port->id.number) :
			     tg_guid_text(port);
}

struct tg_text tg_short_node_text(const struct tg_port *port)
{
	char name[TG_NAME_SIZE];

	tg_short_name(name, port->name);
	if (!*name)
		return tg_text("0x%016" PRIx64, port->id.guid);
	if (!port->name_shared)
		return tg_text("%s", name);
	return tg_text("%.*s@%06" PRIx64, (int)strcspn(name, " "), name,
		       tg_node_guid(port) & 0xffffff);
}

struct tg_text tg_short_port_text(const struct tg_port *port)
{
	return port->id.guid || *port->name ?
		       tg_text("%s/%u", tg_short_node_text(port).str, port->id.number) :
		       tg_guid_text(port);
}

struct tg_text tg_port_label(const struct tg_port *port)
{
	return tg_text("%s/%u (%s)", port->name, port->id.number, tg_guid_text(port).str);
}

struct tg_text tg_cable_text(const struct tg_port *port, const struct tg_port *peer)
{
	struct tg_text text = tg_port_text(port);

	if (peer->id.guid)
		tg_text_add(&text, " <-> ", "%s", tg_port_text(peer).str);
	return text;
}

struct tg_text tg_counts_text(const uint64_t counts[TG_SIGNALS], const char *colon,
			      const char *separator)
{
	struct tg_text text = { "" };

	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		tg_text_add(&text, separator, "%s%s%" PRIu64, tg_signals[signal].key, colon,
			    counts[signal]);
	return text;
}

struct tg_text tg_event_text(const struct tg_event *event)
{
	struct tg_text line =
		tg_text("%s  %-9s  ", tg_date_text(event->time).str, tg_event_name(event));

	if (event->port.id.guid)
		tg_text_add(&line, "", "%s: ", tg_cable_text(&event->port, &event->peer).str);
	tg_text_add(&line, "", "%s", event->detail);
	if (event->ordered)
		tg_text_add(&line, " ", "(uid %" PRIu32 ")", event->uid);
	if (event->muted)
		tg_text_add(&line, " ", "(muted)");
	/* With the LID, since many switches may have one name. */
	if (event->port.id.guid)
		tg_text_add(&line, " ", "[LID %u, %s]", event->port.lid,
			    tg_counts_text(event->traps, ":", " ").str);
	return line;
}
