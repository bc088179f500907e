// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/events.h"

#include <inttypes.h>

#include "plugin/outages.h"

/* For the whole fabric: thousands of ports can fail at once. */
#define LOG_BURST 200
#define LOG_GAP (500 * TG_MSEC)

static void log_line(struct tg_plugin *plugin, const char *text)
{
	/* The level at which OpenSM logs these traps, and one that no site turns off. */
	osm_log(&plugin->osm->log, OSM_LOG_ERROR, "trapguard: %s\n", text);
}

static void publish(void *context, struct tg_event *event)
{
	struct tg_plugin *plugin = context;
	char text[TG_EVENT_TEXT_SIZE];

	event->time = tg_read_clock(CLOCK_REALTIME);
	tg_services_publish(&plugin->services, event);

	/* Only the worker has routine events, so the limit needs no lock of its own. */
	if (tg_event_is_routine(event->kind) && !tg_limiter_take(&plugin->log_limit, tg_now())) {
		plugin->unlogged++;
		return;
	}
	tg_event_format(text, event);
	log_line(plugin, text);
}

void tg_events_connect(struct tg_plugin *plugin, struct tg_backend *backend)
{
	plugin->log_limit = (struct tg_limiter){ .interval = LOG_GAP, .burst = LOG_BURST };
	backend->publish = publish;
}

struct tg_event tg_event_about(struct tg_plugin *plugin, enum tg_event_kind kind,
			       const struct tg_port *port)
{
	struct tg_event event = { .kind = kind, .muted = tg_port_is_muted(port, tg_now()) };

	tg_outages_cable(plugin->outages, &plugin->osm->subn, &port->source, &event.cable);
	memcpy(event.traps, port->traps, sizeof(event.traps));
	return event;
}

void tg_event_say(struct tg_plugin *plugin, struct tg_event *event, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	tg_event_describe(event, format, arguments);
	va_end(arguments);
	publish(plugin, event);
}

void tg_port_event(struct tg_plugin *plugin, enum tg_event_kind kind, const struct tg_port *port,
		   const char *format, ...)
{
	struct tg_event event = tg_event_about(plugin, kind, port);
	va_list arguments;

	va_start(arguments, format);
	tg_event_describe(&event, format, arguments);
	va_end(arguments);
	publish(plugin, &event);
}

tg_time tg_events_run(struct tg_plugin *plugin)
{
	/* The rush is over when the limit has room for a few lines again. */
	const tg_time calm_at = tg_since(plugin->log_limit.full_at, LOG_GAP * (LOG_BURST - 4));
	char text[TG_DETAIL_SIZE];

	if (!plugin->unlogged)
		return TG_NEVER;
	if (tg_now() < calm_at)
		return calm_at;
	snprintf(text, sizeof(text), "summary: %" PRIu64 " more lines on ports were left out",
		 plugin->unlogged);
	log_line(plugin, text);
	plugin->unlogged = 0;
	return TG_NEVER;
}
