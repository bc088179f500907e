// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <inttypes.h>

#include "fabric/labels.h"
#include "tools/explain/explanation.h"
#include "tools/print/panel.h"
#include "tools/print/rows.h"
#include "tools/explain/figures.h"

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

static void print_panel(const struct tg_port *port)
{
	const struct tg_label label = tg_label_of(port);

	if (label.count > 1)
		tg_print_paragraph(
			tg_text("Software calls it port %u. Cage %u may hold other links too, which go down if its module is pulled.",
				port->id.number, label.parts[0])
				.str,
			"    ");
	else if (tg_panel_is_in_doubt(port))
		tg_print_paragraph("Caution: this switch's model is not known. " TG_PANEL_CAUTION
				   " Check the cable's other end before you pull it.",
				   "    ");
}

static void print_place(const struct tg_port *port, const char *remark)
{
	static const char *const types[] = { [TG_NODE_HOST] = "host", [TG_NODE_SWITCH] = "switch" };
	const struct tg_text place =
		tg_label_of(port).count ?
			tg_text("%s (label %s)", tg_cage_text(port).str, tg_label_text(port).str) :
			tg_text("port %u", port->id.number);

	tg_print("  %s of %s %s (GUID 0x%016" PRIx64 ")%s", place.str, types[port->type] ?: "node",
		 tg_node_text(port).str, port->id.guid, remark);
	print_panel(port);
}

static void print_end(const struct tg_end_record *end, const struct tg_figures *figures)
{
	print_place(&end->port, end->switched_off ? ", switched off" : "");
	if (*tg_figures_text(figures).str)
		tg_print_paragraph(tg_text("%s.", tg_figures_text(figures).str).str, "    ");
}

static void print_title(const struct tg_port *port, const struct tg_port *peer)
{
	struct tg_text cable = tg_labelled_text(tg_port_text(port), port);

	if (peer->id.guid)
		tg_text_add(&cable, " <-> ", "%s", tg_labelled_text(tg_port_text(peer), peer).str);
	tg_print("Work order: InfiniBand cable %s", cable.str);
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
	       event->kind == TG_EVENT_RECABLED || event->kind == TG_EVENT_REPLACED ||
	       event->kind == TG_EVENT_RECOVERED ||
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
		tg_print("  Nothing that is on record.");
	else if (steps > STEPS_SHOWN)
		tg_print("  (%u earlier steps)", steps - STEPS_SHOWN);
	for (guint i = 0; i < events->len; i++)
		if (is_step(&first[i]) && steps-- <= STEPS_SHOWN)
			tg_print_wrapped(tg_text("%s, %s: %s", date_text(first[i].time).str,
						 tg_event_name(&first[i]), first[i].detail)
						 .str);
}

/* Commands name the port by its GUID, as a node's description could be anything to a shell. */
static void print_precaution(const struct tg_explanation *explanation, const char *where)
{
	const struct tg_record *record = &explanation->record;
	const bool trunk =
		record->end.port.type == TG_NODE_SWITCH && record->peer.port.type == TG_NODE_SWITCH;
	const bool steered = explanation->watcher == TG_WATCHED_BY_PLUGIN,
		   down = record->link == TG_STATUS_DOWN;

	if (record->end.state == TG_DISABLED)
		return;
	if (!explanation->watcher) {
		tg_print_wrapped(
			down ? "The link is down, and carries no traffic." :
			       "The link is on, and may carry traffic. Ask the fabric's administrator before you pull it.");
		return;
	}
	tg_print_wrapped(
		tg_text("%s, run on %s:",
			down ? "The link is down, and carries no traffic. So that it takes none before it is checked" :
			record->end.routed_around ?
			       "The link is still on. Before a cable is pulled" :
			       "The link is on, and may carry traffic. Before a cable is pulled",
			where)
			.str);
	tg_print("    trapguard %s %s%s", down && trunk && steered ? "drain" : "disable",
		 tg_guid_text(&record->end.port).str, trunk && !steered ? " --force" : "");
}

static void print_work(const struct tg_explanation *explanation)
{
	const struct tg_text port = tg_guid_text(&explanation->record.end.port);
	const char *where = explanation->watcher == TG_WATCHED_BY_PLUGIN ?
				    "the subnet manager's host" :
				    "the host of trapguard watch";

	begin_section("What to do");
	print_precaution(explanation, where);
	for (size_t i = 0; i < explanation->hints.count; i++)
		tg_print_wrapped(tg_text("Finding: %s. %s", explanation->hints.list[i].summary,
					 explanation->hints.list[i].advice)
					 .str);
	if (explanation->watcher) {
		begin_section(tg_text("To bring the link back and check it, on %s", where).str);
		tg_print("    trapguard release %s --check 10m", port.str);
	} else {
		begin_section("To check the link afterwards, on any host of the fabric");
		tg_print("    trapguard explain %s --interval 10m", port.str);
	}
}

void tg_explanation_print_ticket(const struct tg_explanation *explanation)
{
	const struct tg_record *record = &explanation->record;
	const struct tg_text notes = tg_row_details(record, tg_port_text);

	print_title(&record->end.port, &record->peer.port);
	tg_print("Written %s", date_text(tg_wall_now()).str);
	begin_section("Ends");
	print_end(&record->end, &explanation->ends[0].figures);
	if (record->peer.port.id.guid)
		print_end(&record->peer, &explanation->ends[1].figures);
	else
		tg_print("  The other end is not known.");
	if (record->expected.id.guid) {
		begin_section("The first of these should lead to");
		print_place(&record->expected, "");
	}
	begin_section("State");
	tg_print_wrapped(
		tg_text("%s%s%s", tg_row_state(record), *notes.str ? ": " : "", notes.str).str);
	print_evidence(explanation);
	if (explanation->watcher)
		print_tried(explanation->events);
	print_work(explanation);
}
