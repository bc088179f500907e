// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/events.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "plugin/outages.h"
#include "plugin/subnet.h"

/* For the whole fabric: thousands of ports can fail at once. */
#define LOG_BURST 200
#define LOG_GAP (500 * TG_MSEC)

void tg_events_init(struct tg_plugin *plugin)
{
	plugin->log_limit = (struct tg_limiter){ .interval = LOG_GAP, .burst = LOG_BURST };
}

/* What we did to the fabric is always on record. */
static bool is_routine(enum tg_event_kind kind)
{
	return kind == TG_EVENT_ACTIVE || kind == TG_EVENT_NOISY || kind == TG_EVENT_SUMMARY ||
	       kind == TG_EVENT_KEPT || kind == TG_EVENT_RECOVERED;
}

static void publish(struct tg_plugin *plugin, const struct tg_event *event)
{
	char text[TG_EVENT_TEXT_SIZE];

	if (is_routine(event->kind) && !tg_limiter_take(&plugin->log_limit, tg_now())) {
		plugin->unlogged++;
		return;
	}
	tg_event_format(text, event);
	/* The level at which OpenSM logs these traps, and one that no site turns off. */
	osm_log(&plugin->osm->log, OSM_LOG_ERROR, "trapguard: %s\n", text);
}

void tg_event(struct tg_plugin *plugin, enum tg_event_kind kind, const char *format, ...)
{
	struct tg_event event = { .kind = kind };
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(event.detail, sizeof(event.detail), format, arguments);
	va_end(arguments);
	publish(plugin, &event);
}

void tg_port_event(struct tg_plugin *plugin, enum tg_event_kind kind, const struct tg_port *port,
		   const char *format, ...)
{
	const struct tg_outage *outage = tg_outages_find(plugin->outages, &port->source);
	struct tg_event event = { .kind = kind };
	va_list arguments;

	if (outage)
		event.cable = outage->cable;
	else
		tg_subnet_cable(&plugin->osm->subn, &port->source, &event.cable);
	memcpy(event.traps, port->traps, sizeof(event.traps));

	va_start(arguments, format);
	vsnprintf(event.detail, sizeof(event.detail), format, arguments);
	va_end(arguments);
	publish(plugin, &event);
}

tg_time tg_events_run(struct tg_plugin *plugin)
{
	/* The rush is over when the limit has room for a few lines again. */
	const tg_time calm_at = tg_since(plugin->log_limit.full_at, LOG_GAP * (LOG_BURST - 4));

	if (!plugin->unlogged)
		return TG_NEVER;
	if (tg_now() < calm_at)
		return calm_at;
	tg_event(plugin, TG_EVENT_SUMMARY, "%" PRIu64 " more lines on ports were left out",
		 plugin->unlogged);
	plugin->unlogged = 0;
	return TG_NEVER;
}
