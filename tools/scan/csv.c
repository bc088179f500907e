// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The findings, as the installers' list. */
#include "tools/explain/figures.h"
#include "tools/print/csv.h"
#include "tools/print/rows.h"
#include "tools/scan/findings.h"

struct line {
	const char *finding, *evidence, *advice;
	struct tg_port ends[2], expected;
	const struct tg_figures *figures[2]; /* or NULL */
};

static void put_line(const struct tg_findings *findings, const struct line *line)
{
	tg_csv_text(line->finding, ",");
	for (unsigned int side = 0; side < 2; side++) {
		tg_csv_port(&line->ends[side]);
		tg_csv_label(&line->ends[side]);
		tg_csv_text(tg_findings_rack(findings, &line->ends[side]) ?: "", ",");
		tg_csv_text(line->figures[side] ? tg_module_text(&line->figures[side]->module).str :
						  "",
			    ",");
	}
	tg_csv_port(&line->expected);
	tg_csv_label(&line->expected);
	tg_csv_text(line->evidence, ",");
	tg_csv_text(line->advice, "\r\n");
}

static void put_row(const struct tg_findings *findings, guint index)
{
	const struct tg_record *row = tg_row_at(findings->rows, index);
	const struct tg_hints hints = tg_finding_hints(findings, index);
	struct tg_text evidence = { "" }, advice = { "" };

	for (const struct tg_hint *hint = hints.list; hint < hints.list + hints.count; hint++) {
		tg_text_add(&evidence, "; ", "%s", hint->evidence.str);
		tg_text_add(&advice, " ", "%s", hint->advice);
	}
	put_line(findings, &(struct line){ tg_finding_word(row).str,
					   evidence.str,
					   advice.str,
					   { row->end.port, row->peer.port },
					   row->expected,
					   { tg_finding_figures(findings, index, 0),
					     tg_finding_figures(findings, index, 1) } });
}

void tg_findings_print_csv(const struct tg_findings *findings)
{
	fputs("finding,name,port,guid,label,rack,module,"
	      "peer_name,peer_port,peer_guid,peer_label,peer_rack,peer_module,"
	      "expected_name,expected_port,expected_guid,expected_label,evidence,what_to_do\r\n",
	      stdout);
	for (guint i = 0; i < findings->rows->len; i++)
		put_row(findings, i);
	for (guint i = 0; i < findings->unread->len; i++) {
		const struct tg_unread *unread =
			&g_array_index(findings->unread, struct tg_unread, i);

		put_line(findings, &(struct line){ "unread", unread->why, TG_UNREAD_ADVICE,
						   .ends = { unread->port } });
	}
	for (guint i = 0; i < findings->odd->len; i++) {
		const struct tg_odd_one *odd = &g_array_index(findings->odd, struct tg_odd_one, i);

		put_line(findings, &(struct line){ "odd", tg_odd_text(odd).str, tg_odd_advice(odd),
						   .ends = { odd->port } });
	}
}
