// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <inttypes.h>

#include "tools/explain/explanation.h"
#include "tools/print/rows.h"

#define STEPS_SHOWN 10

/* With its date and zone, since it is read later and elsewhere. */
static struct tg_text date_text(tg_time time)
{
	g_autoptr(GDateTime) date = g_date_time_new_from_unix_local((gint64)(time / TG_SEC));
	g_autofree char *text = g_date_time_format(date, "%F %T %Z");

	return tg_text("%s", text);
}

static void begin_section(const char *title)
{
	putchar('\n');
	tg_print("%s", title);
}

static void print_end(const struct tg_end_record *end)
{
	static const char *const types[] = { [TG_NODE_HOST] = "host", [TG_NODE_SWITCH] = "switch" };

	tg_print("  port %u of %s %s (GUID 0x%016" PRIx64 ")%s", end->port.id.number,
		 types[end->port.type] ?: "node", tg_node_text(&end->port).str, end->port.id.guid,
		 end->switched_off ? ", switched off" : "");
}

static void print_evidence(const struct tg_explanation *explanation)
{
	const struct tg_record *record = &explanation->record;
	const struct tg_end_record *ends[] = { &record->end, &record->peer };

	begin_section("Evidence");
	for (int i = 0; i < TG_ENDS; i++)
		if (ends[i]->last)
			tg_print_wrapped(tg_text("Traps from %s (%s), the last at %s.",
						 tg_port_text(&ends[i]->port).str,
						 tg_counts_text(ends[i]->traps, ": ", ", ").str,
						 date_text(ends[i]->last).str)
						 .str);
	if (record->flaps)
		tg_print("  Losses of link: %" PRIu64 ".", record->flaps);
	if (tg_sum_has_news(&explanation->stats.sum))
		tg_print_wrapped(tg_stats_text(&explanation->stats).str);
	for (size_t i = 0; i < explanation->hints.count; i++)
		tg_print_wrapped(tg_text("%s.", explanation->hints.list[i].evidence.str).str);
}

static bool is_step(const struct tg_event *event)
{
	return event->kind == TG_EVENT_DISABLED || event->kind == TG_EVENT_ENABLED ||
	       event->kind == TG_EVENT_DRAINED || event->kind == TG_EVENT_RELEASE_FAILED ||
	       event->kind == TG_EVENT_CHECKED || event->kind == TG_EVENT_RESET ||
	       event->kind == TG_EVENT_RECABLED || event->kind == TG_EVENT_RECOVERED ||
	       (event->ordered && event->kind != TG_EVENT_MUTE);
}

static void print_tried(const GArray *events)
{
	const struct tg_event *first = (const struct tg_event *)(void *)events->data;
	unsigned int steps = 0;

	begin_section("Already tried");
	for (guint i = 0; i < events->len; i++)
		steps += is_step(&first[i]);
	if (!steps)
		tg_print("  Nothing that the plugin has a record of.");
	else if (steps > STEPS_SHOWN)
		tg_print("  (%u earlier steps)", steps - STEPS_SHOWN);
	for (guint i = 0; i < events->len; i++)
		if (is_step(&first[i]) && steps-- <= STEPS_SHOWN)
			tg_print_wrapped(tg_text("%s, %s: %s", date_text(first[i].time).str,
						 tg_event_name(&first[i]), first[i].detail)
						 .str);
}

/* Commands name the port by its GUID, as a node's description could be anything to a shell. */
static void print_work(const struct tg_explanation *explanation)
{
	const struct tg_record *record = &explanation->record;
	const struct tg_text port = tg_guid_text(&record->end.port);

	begin_section("What to do");
	if (record->end.state != TG_DISABLED && record->link == TG_STATUS_DOWN) {
		tg_print_wrapped(
			"The link is down, and carries no traffic. So that it takes none before it is checked, run on the subnet manager's host:");
		tg_print("    trapguard %s %s",
			 record->end.port.type == TG_NODE_SWITCH &&
					 record->peer.port.type == TG_NODE_SWITCH ?
				 "drain" :
				 "disable",
			 port.str);
	} else if (record->end.state != TG_DISABLED) {
		tg_print_wrapped(
			record->end.routed_around ?
				"The link is still on. Before a cable is pulled, run on the subnet manager's host:" :
				"The link is on, and may carry traffic. Before a cable is pulled, run on the subnet manager's host:");
		tg_print("    trapguard disable %s", port.str);
	}
	for (size_t i = 0; i < explanation->hints.count; i++)
		tg_print_wrapped(tg_text("Finding: %s. %s", explanation->hints.list[i].summary,
					 explanation->hints.list[i].advice)
					 .str);
	begin_section("To bring the link back and check it, on the subnet manager's host");
	tg_print("    trapguard release %s --check 10m", port.str);
}

void tg_explanation_print_ticket(const struct tg_explanation *explanation)
{
	const struct tg_record *record = &explanation->record;
	const struct tg_text notes = tg_row_notes(record, tg_port_text);

	tg_print("Work order: InfiniBand cable %s",
		 tg_cable_text(&record->end.port, &record->peer.port).str);
	tg_print("Written %s", date_text(tg_wall_now()).str);
	begin_section("Ends");
	print_end(&record->end);
	if (record->peer.port.id.guid)
		print_end(&record->peer);
	else
		tg_print("  The other end is not known.");
	begin_section("State");
	tg_print_wrapped(
		tg_text("%s%s%s", tg_row_state(record), *notes.str ? ": " : "", notes.str).str);
	print_evidence(explanation);
	print_tried(explanation->events);
	print_work(explanation);
}
