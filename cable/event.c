// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/event.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "trap/text.h"

#define NAME(id, name, level) name,
#define CAUSE_NAME(id, name, ...) #name,
#define PORT_TEXT_SIZE (TG_NAME_SIZE + 32)
#define COUNTS_TEXT_SIZE (TG_SIGNALS * 40)

TG_DEFINE_NAMES(tg_event_kind_name, TG_EVENT_TABLE(NAME, CAUSE_NAME));
TG_DEFINE_NAMES(tg_oper_state_name, "in use", "drained", "disabled", "down");

enum tg_event_kind tg_event_kind_of(const char *name)
{
	enum tg_event_kind kind = 0;

	while (kind < TG_EVENT_KINDS && strcmp(name, tg_event_kind_name(kind)))
		kind++;
	return kind;
}

static bool is_same(const struct tg_port *a, const struct tg_port *b)
{
	return a->id.guid && tg_same_port(a->id, b->id);
}

bool tg_event_concerns(const struct tg_event *event, const struct tg_port *port,
		       const struct tg_port *peer)
{
	return is_same(&event->port, port) || is_same(&event->port, peer) ||
	       is_same(&event->peer, port);
}

struct tg_event tg_event_gap(const struct tg_event *next, uint64_t missed, const char *output)
{
	struct tg_event gap = { .number = next->number - 1,
				.time = next->time,
				.kind = TG_EVENT_ERROR,
				.missed = missed };

	snprintf(gap.detail, sizeof(gap.detail), "the %s missed %" PRIu64 " events", output,
		 missed);
	return gap;
}

const char *tg_event_name(const struct tg_event *event)
{
	return tg_event_kind_name(event->kind) ?: event->name;
}

void tg_event_describe(struct tg_event *event, const char *format, va_list arguments)
{
	char text[2 * TG_DETAIL_SIZE];

	vsnprintf(text, sizeof(text), format, arguments);
	tg_text_clean(event->detail, sizeof(event->detail), text);
}

static const char *port_text(char text[PORT_TEXT_SIZE], const struct tg_port *port)
{
	if (!port->id.guid)
		return "no known peer";
	snprintf(text, PORT_TEXT_SIZE, "\"%s\" 0x%016" PRIx64 " port %u", port->name, port->id.guid,
		 port->id.number);
	return text;
}

static const char *counts_text(char text[COUNTS_TEXT_SIZE], const uint64_t counts[TG_SIGNALS])
{
	int length = 0;

	for (unsigned int signal = 0; signal < TG_SIGNALS; signal++)
		length += snprintf(text + length, COUNTS_TEXT_SIZE - length, "%s%s:%" PRIu64,
				   signal ? " " : "", tg_signals[signal].key, counts[signal]);
	return text;
}

void tg_event_format(char text[TG_EVENT_TEXT_SIZE], const struct tg_event *event)
{
	char port[PORT_TEXT_SIZE], peer[PORT_TEXT_SIZE], counts[COUNTS_TEXT_SIZE], who[24] = "";

	if (event->ordered)
		snprintf(who, sizeof(who), " (uid %" PRIu32 ")", event->uid);
	if (!event->port.id.guid) {
		snprintf(text, TG_EVENT_TEXT_SIZE, "%s: %s%s", tg_event_name(event), event->detail,
			 who);
		return;
	}
	snprintf(text, TG_EVENT_TEXT_SIZE, "%s: %s (LID %u) <-> %s: %s%s [%s]",
		 tg_event_name(event), port_text(port, &event->port), event->port.lid,
		 port_text(peer, &event->peer), event->detail, who,
		 counts_text(counts, event->traps));
}
