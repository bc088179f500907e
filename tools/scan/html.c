// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The findings, as a page with a picture of the fabric. */
#include "fabric/names.h"
#include "tools/explain/figures.h"
#include "tools/page/page.h"
#include "tools/print/rows.h"
#include "tools/scan/findings.h"

/* Unlike the survey's own, it has the cables and switches that only the plan has. */
static struct tg_subnet *expected_subnet(const struct tg_survey *survey)
{
	const struct tg_backend *backend = survey->session.backend;
	TG_LISTING(listing);
	struct tg_subnet *subnet;

	if (!backend->listing(backend->context, &listing))
		tg_die("out of memory");
	subnet = tg_listing_subnet(&listing);
	tg_subnet_mark_shared_names(subnet);
	return subnet;
}

static void add_row(struct tg_fabric_state *state, const struct tg_findings *findings, guint index)
{
	const struct tg_record *row = tg_row_at(findings->rows, index);
	struct tg_page_item *item = tg_state_add_cable(state, row, tg_finding_word(row).str);
	struct tg_hints hints;

	if (!item)
		return;
	hints = tg_finding_hints(findings, index);
	for (size_t i = 0; i < hints.count; i++)
		tg_item_say_hint(item, &hints.list[i]);
	for (unsigned int side = 0; side < 2; side++) {
		const struct tg_text figures =
			tg_figures_text(tg_finding_figures(findings, index, side));

		item->racks[side] = tg_findings_rack(findings, &item->ends[side]);
		if (*figures.str)
			tg_item_say(item,
				    tg_text("At %s: %s.", tg_short_port_text(&item->ends[side]).str,
					    figures.str)
					    .str);
	}
}

static void add_odd(struct tg_fabric_state *state, const struct tg_odd_one *odd)
{
	struct tg_page_item *item = tg_state_add_node(state, &odd->port, "odd");

	/* The adapter that stands for a host is one that has a link, so only the host is named. */
	if (tg_host_name_length(&odd->port)) {
		item->ends->name[tg_host_name_length(&odd->port)] = '\0';
		item->ends->name_shared = false;
	}
	g_snprintf(item->extent, sizeof(item->extent), "%u of %u %s", odd->count, odd->usual,
		   odd->port.type == TG_NODE_SWITCH ? "uplinks" : "links");
	tg_item_say(item, tg_text("%s.", tg_odd_text(odd).str).str);
	tg_item_say(item, tg_odd_advice(odd));
}

static void add_doubts(struct tg_fabric_state *state, const struct tg_findings *findings)
{
	for (guint i = 0; i < findings->unread->len; i++) {
		const struct tg_unread *unread =
			&g_array_index(findings->unread, struct tg_unread, i);

		tg_item_say(tg_state_add_unread(state, &unread->port, unread->why),
			    TG_UNREAD_ADVICE);
	}
	for (guint i = 0; i < findings->odd->len; i++)
		add_odd(state, &g_array_index(findings->odd, struct tg_odd_one, i));
}

static void add_notes(struct tg_fabric_state *state, const struct tg_findings *findings)
{
	g_autoptr(GPtrArray) notes = tg_findings_notes(findings);
	unsigned int count;
	g_autoptr(GPtrArray) problems = tg_findings_plan_problems(findings, &count);

	tg_state_note(state,
		      tg_text("%s on %s. %s", findings->readings ? "Scanned" : "Read from a dump",
			      tg_date_text(tg_wall_now()).str, tg_findings_heading(findings).str)
			      .str);
	if (*tg_state_tally(state).str && (count || findings->status->summary.inventory.unlisted))
		tg_state_note(state, state->verdict.str);
	for (guint i = 0; i < notes->len; i++)
		tg_state_note(state, notes->pdata[i]);
	for (guint i = 0; i < problems->len; i++)
		tg_state_note(state, tg_text("%s", (char *)problems->pdata[i]).str);
}

void tg_findings_print_html(const struct tg_findings *findings)
{
	struct tg_fabric_state state;

	tg_state_init(&state, expected_subnet(findings->survey));
	state.verdict = tg_findings_verdict(findings);
	state.level = tg_findings_are_none(findings) ? TG_LEVEL_WELL : TG_LEVEL_DOUBT;
	for (guint i = 0; i < findings->rows->len; i++)
		add_row(&state, findings, i);
	add_doubts(&state, findings);
	tg_state_complete(&state);
	add_notes(&state, findings);
	tg_html_begin("trapguard scan");
	tg_page_print(&state, NULL, NULL);
	tg_html_end();
	tg_state_clear(&state);
}
