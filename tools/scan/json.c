// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The findings, for programs. docs/json.md has the keys. */
#include "tools/explain/figures.h"
#include "tools/print/rows.h"
#include "tools/scan/findings.h"

static json_t *port_json(const struct tg_port *port)
{
	return tg_fields_write(json_object(), tg_port_fields, port);
}

static void add_end(json_t *json, const struct tg_findings *findings, guint row, unsigned int side)
{
	const struct tg_record *record = tg_row_at(findings->rows, row);

	if (!json_is_object(json))
		return;
	json_object_set_new(json, "rack",
			    tg_json_text(tg_findings_rack(
				    findings, &(side ? &record->peer : &record->end)->port)));
	json_object_set_new(json, "figures",
			    tg_figures_json(tg_finding_figures(findings, row, side)));
}

static json_t *rows_json(const struct tg_findings *findings)
{
	json_t *rows = tg_rows_json(findings->rows);

	for (guint i = 0; i < findings->rows->len; i++) {
		const struct tg_hints hints = tg_finding_hints(findings, i);
		json_t *row = json_array_get(rows, i);

		add_end(row, findings, i, 0);
		add_end(json_object_get(row, "peer"), findings, i, 1);
		json_object_set_new(row, "hints", tg_hints_json(&hints));
	}
	return rows;
}

static json_t *unread_json(const GArray *unread)
{
	json_t *list = json_array();

	for (guint i = 0; i < unread->len; i++) {
		const struct tg_unread *each = &g_array_index(unread, struct tg_unread, i);

		json_array_append_new(list, tg_fields_write(json_pack("{s:s}", "why", each->why),
							    tg_port_fields, &each->port));
	}
	return list;
}

static json_t *odd_json(const GArray *all)
{
	json_t *list = json_array();

	for (guint i = 0; i < all->len; i++) {
		const struct tg_odd_one *odd = &g_array_index(all, struct tg_odd_one, i);
		json_t *empty = json_array();

		for (const uint8_t *port = odd->empty; *port; port++)
			json_array_append_new(empty, json_integer(*port));
		json_array_append_new(
			list, tg_fields_write(json_pack("{s:i, s:i, s:o, s:s}", "links", odd->count,
							"usual", odd->usual, "empty_ports", empty,
							"evidence", tg_odd_text(odd).str),
					      tg_port_fields, &odd->port));
	}
	return list;
}

static json_t *links_json(const GPtrArray *links)
{
	json_t *list = json_array();

	for (guint i = 0; i < links->len; i++) {
		const struct tg_subnet_port *link = links->pdata[i];
		const struct tg_port port = tg_subnet_describe(link),
				     peer = tg_subnet_describe(link->peer);
		json_t *json = port_json(&port);

		json_object_set_new(json, "peer", port_json(&peer));
		json_array_append_new(list, json);
	}
	return list;
}

static json_t *plan_json(const struct tg_findings *findings)
{
	unsigned int count;
	g_autoptr(GPtrArray) messages = tg_findings_plan_problems(findings, &count);
	json_t *problems;

	if (!findings->survey->plan)
		return json_null();
	problems = json_array();
	for (guint i = 0; i < messages->len; i++)
		json_array_append_new(problems, tg_json_text(messages->pdata[i]));
	return json_pack("{s:i, s:i, s:o, s:o, s:o}", "cables",
			 findings->survey->resolution->cables->len, "wrong_rows", count, "problems",
			 problems, "unplanned", links_json(findings->unplanned), "unchecked",
			 links_json(findings->unchecked));
}

void tg_findings_print_json(const struct tg_findings *findings)
{
	const struct tg_inventory_summary *inventory = &findings->status->summary.inventory;

	tg_print_json(json_pack(
		"{s:b, s:i, s:i, s:i, s:i, s:f, s:o, s:o, s:o, s:o, s:o, s:o}", "ok",
		tg_findings_are_none(findings), "switches", findings->switches, "adapters",
		findings->adapters, "cables", findings->cables, "readings", findings->readings,
		"interval", findings->readings ? (double)findings->interval / (double)TG_SEC : 0,
		"ports", rows_json(findings), "unread", unread_json(findings->unread), "odd",
		odd_json(findings->odd), "plan", plan_json(findings), "unlisted",
		tg_json_count(inventory->unlisted), "without_registers",
		tg_json_count(inventory->without_registers)));
}
