// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/event.h"

#include <inttypes.h>
#include <stdio.h>

#include "trap/text.h"

#define END_TEXT_SIZE (TG_NAME_SIZE + 32)

const char *tg_event_name(enum tg_event_kind kind)
{
	static const char *const names[TG_EVENT_KINDS] = {
		[TG_EVENT_STARTED] = "started",
		[TG_EVENT_OPTION] = "option",
		[TG_EVENT_ERROR] = "error",
		[TG_EVENT_REJECTED] = "rejected",
		[TG_EVENT_STANDBY] = "standby",
		[TG_EVENT_ACTIVE] = "active",
		[TG_EVENT_NOISY] = "noisy",
		[TG_EVENT_KEPT] = "kept",
		[TG_EVENT_SUMMARY] = "summary",
		[TG_EVENT_DISABLING] = "disabling",
		[TG_EVENT_DISABLE_FAILED] = "disable-failed",
		[TG_EVENT_DISABLED] = "disabled",
		[TG_EVENT_ENABLED] = "enabled",
		[TG_EVENT_RECOVERED] = "recovered",
		[TG_EVENT_CHRONIC] = "chronic",
		[TG_EVENT_HELD] = "held",
		[TG_EVENT_RELEASE_FAILED] = "release-failed",
		[TG_EVENT_DISABLE] = "disable",
		[TG_EVENT_RELEASE] = "release",
		[TG_EVENT_MUTE] = "mute",
		[TG_EVENT_RELOAD] = "reload",
	};

	return names[kind];
}

void tg_event_describe(struct tg_event *event, const char *format, va_list arguments)
{
	char text[2 * TG_DETAIL_SIZE];

	vsnprintf(text, sizeof(text), format, arguments);
	tg_text_clean(event->detail, sizeof(event->detail), text);
}

static const char *end_text(char text[END_TEXT_SIZE], const struct tg_end *end)
{
	if (!end->guid)
		return "no known peer";
	snprintf(text, END_TEXT_SIZE, "\"%s\" 0x%016" PRIx64 " port %u", end->name, end->guid,
		 end->port);
	return text;
}

void tg_event_format(char text[TG_EVENT_TEXT_SIZE], const struct tg_event *event)
{
	const struct tg_cable *cable = &event->cable;
	char end[END_TEXT_SIZE], peer[END_TEXT_SIZE], who[24] = "";

	if (event->ordered)
		snprintf(who, sizeof(who), " (uid %" PRIu32 ")", event->uid);
	if (!cable->end.guid) {
		snprintf(text, TG_EVENT_TEXT_SIZE, "%s: %s%s", tg_event_name(event->kind),
			 event->detail, who);
		return;
	}
	snprintf(text, TG_EVENT_TEXT_SIZE,
		 "%s: %s (LID %u) <-> %s: %s%s [129:%" PRIu64 " 130:%" PRIu64 " 131:%" PRIu64 "]",
		 tg_event_name(event->kind), end_text(end, &cable->end), cable->end.lid,
		 end_text(peer, &cable->peer), event->detail, who, event->traps[0], event->traps[1],
		 event->traps[2]);
}
