// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/narrow.h"

#include <string.h>

#include "tools/print/columns.h"
#include "tools/print/fit.h"
#include "tools/print/folded.h"
#include "tools/print/panel.h"

#define LEAST_NAME 10
#define LEAST_EVIDENCE 30
#define GAP 2
#define INDENT 4

struct layout {
	bool has_age;
	unsigned int name_width;
	unsigned int widest;
};

static struct tg_text port_cell(const struct tg_narrow *narrow, const struct tg_port *port)
{
	return tg_labelled_text(narrow->name_of(port), port);
}

static struct tg_text hub_cell(const struct tg_narrow *narrow, const struct tg_port *hub)
{
	struct tg_text text = narrow->name_of(hub);

	*(strrchr(text.str, '/') ?: strchr(text.str, '\0')) = '\0';
	return text;
}

static void add_line(const struct tg_narrow *narrow, const struct layout *layout,
		     struct tg_columns *table, const struct tg_cable_line *line)
{
	const struct tg_record *row = line->row;
	const struct tg_text port =
		line->hub ? hub_cell(narrow, line->hub) : port_cell(narrow, &row->end.port);
	const struct tg_text peer = line->hub ? tg_text("%u cables", line->folded->len) :
						port_cell(narrow, &row->peer.port);
	const tg_time since = tg_row_since(row);

	tg_cell(table, "%s", tg_row_state(row));
	tg_columns_put(table, tg_fit_name(port.str, layout->name_width));
	tg_columns_put(table, tg_fit_name(peer.str, layout->name_width));
	if (layout->has_age)
		tg_cell(table, "%s",
			since ? tg_span_text(tg_since(tg_wall_now(), since)).str : "-");
	if (narrow->trend_of)
		tg_cell(table, "%s", line->hub ? "" : narrow->trend_of(row).str);
}

static char **lay_out(const struct tg_narrow *narrow, struct layout *layout)
{
	struct tg_columns table = { 0 };
	char **lines;

	tg_columns_add(&table, layout->has_age ? "STATE\tPORT\tPEER\t>AGE" : "STATE\tPORT\tPEER");
	if (narrow->trend_of)
		tg_columns_add(&table, "TRAPS");
	for (guint i = 0; i < narrow->count; i++)
		add_line(narrow, layout, &table, tg_cable_line_at(narrow->list, narrow->first + i));
	lines = tg_columns_lines(&table);
	layout->widest = 0;
	for (char **line = lines; *line; line++)
		layout->widest = MAX(layout->widest, tg_text_width(*line));
	return lines;
}

static bool tighten(struct layout *layout, unsigned int excess)
{
	if (layout->has_age)
		layout->has_age = false;
	else if (layout->name_width > LEAST_NAME)
		layout->name_width -= MIN((excess + 1) / 2, layout->name_width - LEAST_NAME);
	else
		return false;
	return true;
}

/* Frees `line`. With no `column`, the evidence goes under it. */
static char *add_evidence(char *line, const char *evidence, unsigned int column, unsigned int width)
{
	g_autofree char *old = line, *indent = g_strnfill(column ?: INDENT, ' ');
	g_auto(GStrv) lines = tg_text_wrap(evidence, indent, width);
	g_autofree char *text = g_strjoinv("\n", lines);

	return column ? g_strconcat(line, text + tg_text_width(line), NULL) :
			g_strconcat(line, "\n", text, NULL);
}

char **tg_narrow_lines(const struct tg_narrow *narrow)
{
	struct layout layout = { true, .name_width = MAX(narrow->width / 2, LEAST_NAME) };
	char **lines = lay_out(narrow, &layout);
	unsigned int column;

	while (layout.widest > narrow->width && tighten(&layout, layout.widest - narrow->width)) {
		g_strfreev(lines);
		lines = lay_out(narrow, &layout);
	}
	column = layout.widest + GAP + LEAST_EVIDENCE <= narrow->width ? layout.widest + GAP : 0;
	if (column)
		lines[0] = add_evidence(lines[0], "EVIDENCE", column, narrow->width);
	for (guint i = 0; i < narrow->count; i++) {
		const struct tg_cable_line *line =
			tg_cable_line_at(narrow->list, narrow->first + i);
		const struct tg_text evidence = line->hub ?
							tg_folded_evidence(line) :
							tg_row_evidence(line->row, narrow->name_of);

		if (*evidence.str)
			lines[i + 1] =
				add_evidence(lines[i + 1], evidence.str, column, narrow->width);
	}
	return lines;
}
