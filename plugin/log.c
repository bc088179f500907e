// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/log.h"

#include <inttypes.h>

#include "service/clock.h"
#include "trap/limiter.h"

/* For the whole fabric: thousands of ports can fail at once. */
#define LOG_BURST 200
#define LOG_GAP (500 * TG_MSEC)

struct tg_log {
	osm_log_t *opensm_log;
	struct tg_recent *recent;
	pthread_mutex_t lock;
	struct tg_limiter limit;
	uint64_t unlogged;
};

struct tg_log *tg_log_new(osm_log_t *opensm_log)
{
	struct tg_log *log = malloc(sizeof(*log));

	if (!log)
		return NULL;
	*log = (struct tg_log){ .opensm_log = opensm_log,
				.recent = tg_recent_new(),
				.lock = PTHREAD_MUTEX_INITIALIZER,
				.limit = { .interval = LOG_GAP, .burst = LOG_BURST } };
	if (log->recent)
		return log;
	free(log);
	return NULL;
}

void tg_log_free(struct tg_log *log)
{
	if (log)
		tg_recent_free(log->recent);
	free(log);
}

struct tg_recent *tg_log_recent(const struct tg_log *log)
{
	return log->recent;
}

static void write_line(const struct tg_log *log, const char *text)
{
	/* The level at which OpenSM logs these traps, and one that no site turns off. */
	osm_log(log->opensm_log, OSM_LOG_ERROR, "trapguard: %s\n", text);
}

static void publish(struct tg_log *log, struct tg_event *event)
{
	char text[TG_EVENT_TEXT_SIZE];

	event->time = tg_read_clock(CLOCK_REALTIME);
	tg_recent_add(log->recent, event);
	if (tg_event_is_routine(event->kind) && !tg_limiter_take(&log->limit, tg_now())) {
		log->unlogged++;
		return;
	}
	tg_event_format(text, event);
	write_line(log, text);
}

void tg_log_publish(struct tg_log *log, struct tg_event *event)
{
	pthread_mutex_lock(&log->lock);
	publish(log, event);
	pthread_mutex_unlock(&log->lock);
}

void tg_log_drain(struct tg_log *log, bool (*take)(void *context, struct tg_event *event),
		  void *context)
{
	struct tg_event event;

	pthread_mutex_lock(&log->lock);
	while (take(context, &event))
		publish(log, &event);
	pthread_mutex_unlock(&log->lock);
}

void tg_log_say(struct tg_log *log, enum tg_event_kind kind, const char *format, ...)
{
	struct tg_event event = { .kind = kind };
	va_list arguments;

	va_start(arguments, format);
	tg_event_describe(&event, format, arguments);
	va_end(arguments);
	tg_log_publish(log, &event);
}

static tg_time sum_up(struct tg_log *log)
{
	/* The rush is over when the limit has room for a few lines again. */
	const tg_time calm_at = tg_since(log->limit.full_at, LOG_GAP * (LOG_BURST - 4));
	char text[TG_DETAIL_SIZE];

	if (tg_now() < calm_at)
		return calm_at;
	snprintf(text, sizeof(text), "summary: %" PRIu64 " more lines on ports were left out",
		 log->unlogged);
	write_line(log, text);
	log->unlogged = 0;
	return TG_NEVER;
}

tg_time tg_log_run(struct tg_log *log)
{
	tg_time deadline;

	pthread_mutex_lock(&log->lock);
	deadline = log->unlogged ? sum_up(log) : TG_NEVER;
	pthread_mutex_unlock(&log->lock);
	return deadline;
}
