// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The table of `trapguard ports`. */
#include "tools/print/rows.h"

#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tools/print/narrow.h"

enum level {
	WHOLE,
	NO_LIDS, /* nor SINCE */
	ONE_COUNT, /* and no RATE */
	NO_LAST,
	LEVELS,
};

static void add_titles(struct tg_columns *table, enum level level)
{
	tg_columns_add(table,
		       level == WHOLE ? "STATE\tPORT\t>LID\tPEER\t>LID" : "STATE\tPORT\tPEER");
	for (enum tg_signal signal = 0; level < ONE_COUNT && signal < TG_SIGNALS; signal++)
		tg_columns_add(table, tg_text(">%s", tg_signals[signal].key).str);
	tg_columns_add(table, level < ONE_COUNT ? ">RATE" : ">TRAPS");
	if (level < NO_LAST)
		tg_columns_add(table, level == WHOLE ? "SINCE\t>LAST" : ">LAST");
}

static void add_port(struct tg_columns *table, enum level level, struct tg_text name, uint16_t lid)
{
	tg_columns_put(table, name);
	if (level == WHOLE)
		tg_cell(table, lid ? "%u" : "-", lid);
}

static void add_row(const struct tg_narrow *narrow, struct tg_columns *table, guint index)
{
	const struct tg_record *row = tg_row_at(narrow->rows, index);
	const enum level level = narrow->level;

	tg_cell(table, "%s", tg_row_state(row));
	add_port(table, level, tg_narrow_port(narrow, index), row->end.port.lid);
	add_port(table, level, tg_narrow_peer(narrow, index), row->peer.port.lid);
	for (enum tg_signal signal = 0; level < ONE_COUNT && signal < TG_SIGNALS; signal++)
		tg_cell(table, "%" PRIu64, row->end.traps[signal]);
	tg_columns_put(table, level < ONE_COUNT ?
				      tg_rate_text(row->end.rate) :
				      tg_text("%" PRIu64, tg_signals_total(row->end.traps)));
	if (level == WHOLE)
		tg_columns_put(table, tg_clock_text(row->end.since));
	if (level < NO_LAST)
		tg_columns_put(table, tg_ago_text(row->end.last));
}

static void fill(const struct tg_narrow *narrow, struct tg_columns *table)
{
	add_titles(table, narrow->level);
	for (guint i = 0; i < narrow->count; i++)
		add_row(narrow, table, i);
}

void tg_ports_print(const GArray *rows, bool guids)
{
	struct tg_narrow narrow = { rows,	  0,	rows->len,	 UINT16_MAX,
				    tg_port_text, fill, .levels = LEVELS };
	struct winsize terminal;
	g_auto(GStrv) texts = NULL;

	if (!ioctl(STDOUT_FILENO, TIOCGWINSZ, &terminal) && terminal.ws_col) {
		narrow.width = terminal.ws_col;
		narrow.name_of = tg_short_port_text;
	}
	if (guids)
		narrow.name_of = tg_guid_text;
	texts = tg_narrow_lines(&narrow);
	for (char **text = texts; *text; text++)
		for (char *rest = *text; rest;)
			tg_print("%s", strsep(&rest, "\n"));
}
