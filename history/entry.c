// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "history/entry.h"

#include "record/json.h"
#include "record/layout.h"
#include "trap/text.h"

#define ENTRY(...) TG_FIELD(struct tg_entry, __VA_ARGS__)

static TG_DEFINE_NAMES(reliability_name, "good", "has been bad", "repaired");

static const struct tg_field event_fields[] = {
	ENTRY(NULL, OBJECT, event, .fields = tg_event_fields),
	{ 0 },
};

/* The lines that are not events. */
static const struct tg_field sum_fields[] = {
	ENTRY("time", TIME, event.time),
	ENTRY(NULL, OBJECT, event.port, .fields = tg_port_fields),
	ENTRY("peer", OBJECT, event.peer, .fields = tg_port_fields),
	ENTRY(NULL, OBJECT, sum.totals, .fields = tg_totals_fields),
	ENTRY("state", CHOICE, event.oper, 0, tg_oper_state_name),
	ENTRY("down", FLAG, event.down),
	ENTRY("causes", SET, sum.causes, 0, tg_cause_name),
	ENTRY("first", TIME, sum.from),
	ENTRY("out", TIME, sum.out),
	ENTRY("disables", COUNT, sum.disables),
	ENTRY("repairs", COUNT, sum.repairs),
	ENTRY("relapses", COUNT, sum.relapses),
	ENTRY("reliability", CHOICE, reliability, 0, reliability_name),
	{ 0 },
};

/* The places that docs/files.md promises. A new field needs none: it is written with its key. */
#define PORT "guid port node_guid lid lmc node_type name_shared name"
#define TRAPS "129 130 131"
#define HEAD                                                      \
	TG_FIXED("", "time"), TG_FIXED("", PORT, TG_PACK_IF_SET), \
		TG_FIXED("peer.", PORT, TG_PACK_IF_SET)
#define STATE TG_FIXED("", "state"), TG_FIXED("causes.", TG_FIXED_CAUSES, TG_PACK_BITS)
#define TOTALS                                                     \
	TG_FIXED("traps.", TRAPS), TG_FIXED("peer.traps.", TRAPS), \
		TG_FIXED("", "losses forgiven errors.symbol errors.recovery errors.receive")

static const struct tg_fixed event_places[] = {
	HEAD,
	TG_FIXED("", "state number event"),
	TG_FIXED("", "muted ordered refused", TG_PACK_BITS),
	TG_FIXED("", "uid missed traps.129 traps.130 traps.131 detail"),
	{ 0 },
};
static const struct tg_fixed counts_places[] = { HEAD, TOTALS, { 0 } };
static const struct tg_fixed stop_places[] = { HEAD, { 0 } };
static const struct tg_fixed out_places[] = { HEAD, STATE, { 0 } };
static const struct tg_fixed sum_places[] = {
	HEAD, STATE, TOTALS, TG_FIXED("", "first out disables repairs relapses reliability"), { 0 },
};

static const struct {
	const char *name;
	const struct tg_field *fields;
	const struct tg_fixed *places;
} types[TG_ENTRY_TYPES] = {
	[TG_ENTRY_EVENT] = { "event", event_fields, event_places },
	[TG_ENTRY_KEPT] = { "kept", event_fields, event_places },
	[TG_ENTRY_COUNTS] = { "counts", sum_fields, counts_places },
	[TG_ENTRY_OUT] = { "out", sum_fields, out_places },
	[TG_ENTRY_SUM] = { "sum", sum_fields, sum_places },
	[TG_ENTRY_STOP] = { "stop", sum_fields, stop_places },
};

static void walk(struct tg_codec *codec, struct tg_entry *entry)
{
	static struct tg_layout layouts[TG_ENTRY_TYPES];
	const enum tg_entry_type type = entry->type;

	tg_layout_walk(tg_layout_get(&layouts[type], types[type].fields, types[type].places), codec,
		       entry);
}

void tg_entry_format(GString *text, const struct tg_entry *entry)
{
	char line[TG_ENTRY_SIZE - 2];
	struct tg_codec codec = { .out = (uint8_t *)line, .length = sizeof(line), .tabs = true };
	struct tg_entry copy = *entry;

	g_strlcpy(copy.event.name, tg_event_name(&entry->event), sizeof(copy.event.name));
	copy.event.down = entry->event.oper == TG_OPER_DOWN;
	copy.event.oper = copy.event.down ? TG_OPER_IN_USE : entry->event.oper;
	codec.at = g_strlcpy(line, types[entry->type].name, sizeof(line));
	walk(&codec, &copy);
	g_string_append_c(g_string_append_len(text, line, (gssize)codec.at), '\n');
}

bool tg_entry_parse(struct tg_entry *entry, const char *line, size_t length)
{
	const char *tab = memchr(line, '\t', length);
	struct tg_codec codec = { .in = (const uint8_t *)line, .length = length, .tabs = true };
	const struct tg_event *event = &entry->event;

	if (!tab || length >= TG_ENTRY_SIZE - 1 || memchr(line, '\0', length))
		return false;
	memset(entry, 0, sizeof(*entry));
	codec.at = tab - line;
	while (strncmp(line, types[entry->type].name, codec.at) ||
	       types[entry->type].name[codec.at])
		if (++entry->type == TG_ENTRY_TYPES)
			return false;
	walk(&codec, entry);
	entry->event.oper = entry->event.down ? TG_OPER_DOWN : entry->event.oper;
	entry->event.down = false;
	if (tg_entry_is_event(entry))
		entry->event.kind = tg_event_kind_of(event->name);
	if (codec.failed || !event->time || entry->sum.from > event->time)
		return false;
	if (entry->type == TG_ENTRY_STOP)
		return !event->port.id.guid && !event->peer.id.guid;
	return event->port.id.guid ? !tg_same_port(event->port.id, event->peer.id) :
				     tg_entry_is_event(entry) && !event->peer.id.guid;
}
