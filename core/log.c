// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/log.h"

#include <inttypes.h>
#include <stdio.h>

#include "service/clock.h"

static void publish(struct tg_core *core, struct tg_event *event)
{
	char text[TG_EVENT_TEXT_SIZE];

	event->time = tg_read_clock(CLOCK_REALTIME);
	tg_recent_add(core->backend.recent, event);
	if (tg_event_is_routine(event->kind) &&
	    !tg_limiter_take(&core->log.limit, TG_SM(core, now))) {
		core->log.unlogged++;
		return;
	}
	tg_event_format(text, event);
	TG_SM(core, log, text);
}

void tg_log_publish(void *context, struct tg_event *event)
{
	struct tg_core *core = context;
	TG_LOCK_SCOPE(&core->log.lock);

	publish(core, event);
}

void tg_log_drain(struct tg_core *core, bool (*take)(struct tg_core *core, struct tg_event *event))
{
	struct tg_event event;
	TG_LOCK_SCOPE(&core->log.lock);

	while (take(core, &event))
		publish(core, &event);
}

void tg_core_say(struct tg_core *core, enum tg_event_kind kind, const char *format, ...)
{
	struct tg_event event = { .kind = kind };
	va_list arguments;

	va_start(arguments, format);
	tg_event_describe(&event, format, arguments);
	va_end(arguments);
	tg_log_publish(core, &event);
}

static tg_time sum_up(struct tg_core *core)
{
	/* The rush is over when the limit has room for a few lines again. */
	const tg_time calm_at = tg_since(core->log.limit.full_at, TG_LOG_GAP * (TG_LOG_BURST - 4));
	char text[TG_DETAIL_SIZE];

	if (TG_SM(core, now) < calm_at)
		return calm_at;
	snprintf(text, sizeof(text), "summary: %" PRIu64 " more lines about ports were left out",
		 core->log.unlogged);
	TG_SM(core, log, text);
	core->log.unlogged = 0;
	return TG_NEVER;
}

tg_time tg_log_run(struct tg_core *core)
{
	TG_LOCK_SCOPE(&core->log.lock);

	return core->log.unlogged ? sum_up(core) : TG_NEVER;
}
