// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "history/entry.h"

#include <inttypes.h>
#include <string.h>

#include "trap/text.h"

#define MOST_COUNT INT64_MAX

enum flag {
	MUTED = 1 << 0,
	ORDERED = 1 << 1,
	REFUSED = 1 << 2,
};

static const char *const type_names[TG_ENTRY_TYPES] = { "event", "kept", "counts", "out", "sum" };

/* A line that is being written, or else one that is being read: the same code does both. */
struct line {
	GString *text;
	char *at; /* NULL after the last field */
	bool wrong;
};

static char *next_field(struct line *line)
{
	char *field = strsep(&line->at, "\t");

	line->wrong |= !field;
	return field ?: "";
}

static uint64_t number_in(struct line *line, uint64_t value, uint64_t most, int base)
{
	char *field, *end;

	if (line->text) {
		g_string_append_printf(line->text, base == 16 ? "\t%" PRIx64 : "\t%" PRIu64,
				       MIN(value, most));
		return value;
	}
	field = next_field(line);
	value = strtoull(field, &end, base);
	line->wrong |= !g_ascii_isxdigit(*field) || *end || value > most;
	return MIN(value, most);
}

#define NUMBER(line, place, most) ((place) = number_in(line, place, most, 10))
#define GUID(line, place) ((place) = number_in(line, place, UINT64_MAX, 16))

static void time_field(struct line *line, tg_time *time)
{
	*time = number_in(line, *time / TG_MSEC, MOST_COUNT / TG_MSEC, 10) * TG_MSEC;
}

static void text_field(struct line *line, char *text, size_t size)
{
	char clean[TG_DETAIL_SIZE];

	if (line->text) {
		tg_text_clean(clean, size, text);
		g_string_append_printf(line->text, "\t%s", clean);
	} else {
		tg_text_clean(text, size, next_field(line));
	}
}

static void port_fields(struct line *line, struct tg_port *port)
{
	if (!GUID(line, port->id.guid))
		return;
	NUMBER(line, port->id.number, UINT8_MAX);
	GUID(line, port->node_guid);
	NUMBER(line, port->lid, UINT16_MAX);
	NUMBER(line, port->lmc, 7);
	NUMBER(line, port->type, TG_NODE_SWITCH);
	NUMBER(line, port->name_shared, 1);
	text_field(line, port->name, sizeof(port->name));
}

static void count_fields(struct line *line, uint64_t *counts, size_t count)
{
	for (size_t i = 0; i < count; i++)
		NUMBER(line, counts[i], MOST_COUNT);
}

static void event_fields(struct line *line, struct tg_event *event)
{
	unsigned int flags =
		event->muted * MUTED | event->ordered * ORDERED | event->refused * REFUSED;

	NUMBER(line, event->number, MOST_COUNT);
	text_field(line, event->name, sizeof(event->name));
	NUMBER(line, flags, MUTED | ORDERED | REFUSED);
	event->muted = flags & MUTED;
	event->ordered = flags & ORDERED;
	event->refused = flags & REFUSED;
	NUMBER(line, event->uid, UINT32_MAX);
	NUMBER(line, event->missed, MOST_COUNT);
	count_fields(line, event->traps, TG_SIGNALS);
	text_field(line, event->detail, sizeof(event->detail));
}

static void sum_fields(struct line *line, struct tg_entry *entry)
{
	time_field(line, &entry->sum.from);
	time_field(line, &entry->sum.out);
	NUMBER(line, entry->sum.disables, MOST_COUNT);
	NUMBER(line, entry->sum.repairs, MOST_COUNT);
	NUMBER(line, entry->sum.relapses, MOST_COUNT);
	NUMBER(line, entry->repute, TG_REPUTES - 1);
}

static void fields(struct line *line, struct tg_entry *entry)
{
	const enum tg_entry_type type = entry->type;

	time_field(line, &entry->event.time);
	port_fields(line, &entry->event.port);
	port_fields(line, &entry->event.peer);
	if (type != TG_ENTRY_COUNTS)
		NUMBER(line, entry->event.oper, TG_OPER_STATES - 1);
	if (tg_entry_is_event(entry))
		event_fields(line, &entry->event);
	if (type == TG_ENTRY_OUT || type == TG_ENTRY_SUM)
		NUMBER(line, entry->sum.causes, (1 << TG_CAUSES) - 1);
	if (type == TG_ENTRY_COUNTS || type == TG_ENTRY_SUM)
		count_fields(line, entry->sum.totals, TG_TOTALS);
	if (type == TG_ENTRY_SUM)
		sum_fields(line, entry);
}

void tg_entry_format(GString *text, const struct tg_entry *entry)
{
	struct tg_entry copy = *entry;

	g_strlcpy(copy.event.name, tg_event_name(&entry->event), sizeof(copy.event.name));
	g_string_append(text, type_names[entry->type]);
	fields(&(struct line){ .text = text }, &copy);
	g_string_append_c(text, '\n');
}

bool tg_entry_parse(struct tg_entry *entry, char *text)
{
	struct line line = { .at = text };
	const char *type = next_field(&line);
	const struct tg_event *event = &entry->event;

	memset(entry, 0, sizeof(*entry));
	while (strcmp(type, type_names[entry->type]))
		if (++entry->type == TG_ENTRY_TYPES)
			return false;
	fields(&line, entry);
	if (tg_entry_is_event(entry))
		entry->event.kind = tg_event_kind_of(event->name);
	if (line.wrong || line.at || !event->time || entry->sum.from > event->time)
		return false;
	return event->port.id.guid ? !tg_same_port(event->port.id, event->peer.id) :
				     tg_entry_is_event(entry) && !event->peer.id.guid;
}
