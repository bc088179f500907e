// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/narrow.h"

#include "tools/print/fit.h"

#define LEAST_NAME 10
#define GAP 2
#define NOTE_INDENT "    "

struct tg_text tg_narrow_port(const struct tg_narrow *narrow, guint index)
{
	return tg_fit_name(tg_text("%s%s",
				   tg_row_is_second(narrow->rows, index) ? TG_SAME_CABLE : "",
				   narrow->name_of(&tg_row_at(narrow->rows, index)->end.port).str)
				   .str,
			   narrow->name_width);
}

struct tg_text tg_narrow_peer(const struct tg_narrow *narrow, guint index)
{
	return tg_fit_name(narrow->name_of(&tg_row_at(narrow->rows, index)->peer.port).str,
			   narrow->name_width);
}

static char **lay_out(const struct tg_narrow *narrow, unsigned int *widest)
{
	struct tg_columns table = { 0 };
	char **lines;

	narrow->fill(narrow, &table);
	lines = tg_columns_lines(&table);
	*widest = 0;
	for (char **line = lines; *line; line++)
		*widest = MAX(*widest, tg_text_width(*line));
	return lines;
}

static bool tighten(struct tg_narrow *narrow, unsigned int excess)
{
	if (narrow->level + 1 < narrow->levels)
		narrow->level++;
	else if (narrow->name_width > LEAST_NAME)
		narrow->name_width -= MIN((excess + 1) / 2, narrow->name_width - LEAST_NAME);
	else
		return false;
	return true;
}

static char *add_notes(char *line, const char *notes, unsigned int column, unsigned int width)
{
	g_autofree char *old = line, *below = NULL;
	g_auto(GStrv) lines = NULL;

	if (column + tg_text_width(notes) <= width)
		return g_strdup_printf("%s%*s%s", line, (int)(column - tg_text_width(line)), "",
				       notes);
	lines = tg_text_wrap(notes, NOTE_INDENT, width);
	below = g_strjoinv("\n", lines);
	return g_strconcat(line, "\n", below, NULL);
}

char **tg_narrow_lines(struct tg_narrow *narrow)
{
	unsigned int widest;
	char **lines;

	narrow->level = 0;
	narrow->name_width = MAX(narrow->width / 2, LEAST_NAME);
	lines = lay_out(narrow, &widest);
	while (widest > narrow->width && tighten(narrow, widest - narrow->width)) {
		g_strfreev(lines);
		lines = lay_out(narrow, &widest);
	}
	if (widest + GAP + strlen("NOTES") <= narrow->width)
		lines[0] = add_notes(lines[0], "NOTES", widest + GAP, narrow->width);
	for (guint i = 0; i < narrow->count; i++) {
		const struct tg_text notes =
			tg_row_notes(tg_row_at(narrow->rows, narrow->first + i), narrow->name_of);

		if (*notes.str)
			lines[i + 1] =
				add_notes(lines[i + 1], notes.str, widest + GAP, narrow->width);
	}
	return lines;
}
