// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The findings, for people. */
#include <inttypes.h>

#include "config/value.h"
#include "fabric/labels.h"
#include "tools/explain/figures.h"
#include "tools/print/panel.h"
#include "tools/print/rows.h"
#include "tools/scan/findings.h"

#define MOST_LINES 20 /* of one kind; the other forms have them all */

static const char *plural(unsigned int count, const char *one, const char *several)
{
	return count == 1 ? one : several;
}

static void print_more(guint count)
{
	if (count > MOST_LINES)
		tg_print("and %u more, which --csv and --json list", count - MOST_LINES);
}

struct tg_text tg_findings_heading(const struct tg_findings *findings)
{
	struct tg_text text =
		tg_text("%u %s, %u %s and %u %s. ", findings->switches,
			plural(findings->switches, "switch", "switches"), findings->adapters,
			plural(findings->adapters, "adapter", "adapters"), findings->cables,
			plural(findings->cables, "cable", "cables"));
	char span[TG_DURATION_SIZE];

	if (findings->readings == 2)
		tg_text_add(&text, "", "The counters were read twice, %s apart.",
			    tg_format_duration(findings->interval, span));
	else
		tg_text_add(&text, "", "%s",
			    findings->readings ?
				    "The counters were read once, so their errors may be old." :
				    "A dump has no counters, so errors are not judged.");
	return text;
}

static struct tg_text end_text(const struct tg_findings *findings, const struct tg_port *port)
{
	struct tg_text text = tg_labelled_text(tg_short_port_text(port), port);

	if (tg_findings_rack(findings, port))
		tg_text_add(&text, " ", "(%s)", tg_findings_rack(findings, port));
	return text;
}

static void print_cable(const struct tg_findings *findings, const struct tg_record *row)
{
	struct tg_text text = end_text(findings, &row->end.port);

	if (row->peer.port.id.guid)
		tg_text_add(&text, " <-> ", "%s", end_text(findings, &row->peer.port).str);
	tg_print("%s: %s", tg_finding_word(row).str, text.str);
}

/* All that follows a cable's line, in paragraphs. */
static GString *explanation_of(const struct tg_findings *findings, guint index)
{
	const struct tg_record *row = tg_row_at(findings->rows, index);
	const struct tg_hints hints = tg_finding_hints(findings, index);
	GString *text = g_string_new(NULL);

	for (const struct tg_hint *hint = hints.list; hint < hints.list + hints.count; hint++)
		g_string_append_printf(text, "Hint: %s.\nEvidence: %s.\n%s\n", hint->summary,
				       hint->evidence.str, hint->advice);
	for (unsigned int side = 0; side < 2; side++) {
		const struct tg_text figures =
			tg_figures_text(tg_finding_figures(findings, index, side));

		if (*figures.str)
			g_string_append_printf(
				text, "At %s: %s.\n",
				tg_short_port_text(&(side ? &row->peer : &row->end)->port).str,
				figures.str);
	}
	return text;
}

/* Cables with the same explanation share it. Returns the next row. */
static guint print_group(const struct tg_findings *findings, guint first)
{
	g_autoptr(GString) text = explanation_of(findings, first);
	guint end = first + 1;

	for (; end < findings->rows->len; end++) {
		g_autoptr(GString) next = explanation_of(findings, end);

		if (!g_string_equal(text, next))
			break;
	}
	putchar('\n');
	for (guint i = first; i < MIN(end, first + MOST_LINES); i++)
		print_cable(findings, tg_row_at(findings->rows, i));
	print_more(end - first);
	for (char *rest = text->str; *rest;)
		tg_print_wrapped(strsep(&rest, "\n"));
	return end;
}

static void print_unread(const GArray *unread)
{
	if (!unread->len)
		return;
	putchar('\n');
	for (guint i = 0; i < MIN(unread->len, MOST_LINES); i++) {
		const struct tg_unread *each = &g_array_index(unread, struct tg_unread, i);

		tg_print("unread: %s: %s", tg_short_port_text(&each->port).str, each->why);
	}
	print_more(unread->len);
	tg_print_wrapped(TG_UNREAD_ADVICE);
}

static void print_odd(const GArray *all, enum tg_node_type type)
{
	const struct tg_odd_one *last = NULL;
	guint count = 0;

	for (guint i = 0; i < all->len; i++) {
		const struct tg_odd_one *odd = &g_array_index(all, struct tg_odd_one, i);

		if (odd->port.type != type)
			continue;
		if (!count)
			putchar('\n');
		if (count++ < MOST_LINES)
			tg_print("odd: %s", tg_odd_text(odd).str);
		last = odd;
	}
	print_more(count);
	if (last)
		tg_print_wrapped(tg_odd_advice(last));
}

static void add_note(GPtrArray *notes, const GPtrArray *links, const char *one, const char *several)
{
	const struct tg_subnet_port *first = links->len ? links->pdata[0] : NULL;
	struct tg_port ends[2];

	if (!first)
		return;
	ends[0] = tg_subnet_describe(first);
	ends[1] = tg_subnet_describe(first->peer);
	g_ptr_array_add(notes, g_strdup_printf("Note: %u %s%s %s <-> %s.", links->len,
					       plural(links->len, one, several),
					       plural(links->len, ":", ", such as"),
					       tg_short_port_text(&ends[0]).str,
					       tg_short_port_text(&ends[1]).str));
}

static void add_panel_notes(GPtrArray *notes, const GArray *rows)
{
	bool labelled = false, in_doubt = false;

	for (guint i = 0; i < 2 * rows->len; i++) {
		const struct tg_record *row = tg_row_at(rows, i / 2);
		const struct tg_port *port = &(i % 2 ? &row->peer : &row->end)->port;

		labelled |= tg_label_of(port).count > 1;
		in_doubt |= tg_panel_is_in_doubt(port);
	}
	if (labelled)
		g_ptr_array_add(
			notes,
			g_strdup(
				"Note: a port's number is followed by its label on the front panel, as in (12/2)."));
	if (in_doubt)
		g_ptr_array_add(notes,
				g_strdup("Note: a switch's model is not known. " TG_PANEL_CAUTION));
}

GPtrArray *tg_findings_notes(const struct tg_findings *findings)
{
	const uint64_t without_registers = findings->status->summary.inventory.without_registers;
	GPtrArray *notes = g_ptr_array_new_with_free_func(g_free);

	add_note(notes, findings->unplanned, "cable is not in the plan",
		 "cables are not in the plan");
	add_note(notes, findings->unchecked,
		 "cable leads to a host that has no name yet, so it cannot be checked",
		 "cables lead to hosts that have no name yet, so they cannot be checked");
	if (without_registers)
		g_ptr_array_add(
			notes,
			g_strdup_printf(
				"Note: the bit error rates of %" PRIu64
				" of NVIDIA's devices are not known, as they do not answer. They may need a VS key.",
				without_registers));
	add_panel_notes(notes, findings->rows);
	return notes;
}

struct tg_text tg_findings_verdict(const struct tg_findings *findings)
{
	const struct tg_inventory_summary *inventory = &findings->status->summary.inventory;
	struct tg_text list = { "" };
	unsigned int problems;

	g_ptr_array_unref(tg_findings_plan_problems(findings, &problems));
	if (findings->rows->len)
		tg_text_add(&list, ", ", "%u bad %s", findings->rows->len,
			    plural(findings->rows->len, "cable", "cables"));
	if (findings->unread->len)
		tg_text_add(&list, ", ", "%u unread %s", findings->unread->len,
			    plural(findings->unread->len, "port", "ports"));
	if (findings->odd->len)
		tg_text_add(&list, ", ", "%u odd %s", findings->odd->len,
			    plural(findings->odd->len, "node", "nodes"));
	if (problems)
		tg_text_add(&list, ", ", "%u wrong %s in the plan", problems,
			    plural(problems, "row", "rows"));
	if (inventory->unlisted)
		tg_text_add(&list, ", ", "%" PRIu64 " more for which there was no room",
			    inventory->unlisted);
	return tg_text("Found %s.", *list.str ? list.str : "nothing wrong");
}

void tg_findings_print_text(const struct tg_findings *findings)
{
	g_autoptr(GPtrArray) notes = tg_findings_notes(findings);

	tg_print_paragraph(tg_findings_heading(findings).str, "");
	for (guint first = 0; first < findings->rows->len;)
		first = print_group(findings, first);
	print_unread(findings->unread);
	print_odd(findings->odd, TG_NODE_SWITCH);
	print_odd(findings->odd, TG_NODE_HOST);
	putchar('\n');
	for (guint i = 0; i < notes->len; i++)
		tg_print_paragraph(notes->pdata[i], "");
	tg_print("%s", tg_findings_verdict(findings).str);
}
