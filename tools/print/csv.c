// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/csv.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "fabric/labels.h"
#include "tools/print/panel.h"

/*
 * A spreadsheet runs a cell that begins like a formula, even in quotes. In some languages it
 * splits cells at semicolons, and then ignores quotes that do not follow one.
 */
void tg_csv_text(const char *text, const char *end)
{
	bool at_start = true;

	putchar('"');
	for (; *text; text = g_utf8_next_char(text)) {
		const gunichar character = g_utf8_get_char(text);
		gunichar plain; /* full-width signs count too */

		g_unichar_fully_decompose(character, TRUE, &plain, 1);
		if (at_start && plain < 0x80 && strchr("=+-@", (int)plain))
			putchar('\'');
		at_start = plain == ';' || (at_start && (plain == '"' || g_unichar_isspace(plain)));
		if (character == '"')
			putchar('"');
		fwrite(text, g_utf8_next_char(text) - text, 1, stdout);
	}
	printf("\"%s", end);
}

void tg_csv_port(const struct tg_port *port)
{
	tg_csv_text(port->name, ",");
	if (tg_is_made_up(port->id.guid))
		printf("%u,,", port->id.number);
	else if (port->id.guid)
		printf("%u,0x%016" PRIx64 ",", port->id.number, port->id.guid);
	else
		fputs(",,", stdout);
}

/* A spreadsheet would turn a bare 12/2 into a date. */
void tg_csv_label(const struct tg_port *port)
{
	if (tg_label_of(port).count)
		tg_csv_text(tg_text("%s (%s)", tg_label_text(port).str, tg_cage_text(port).str).str,
			    ",");
	else
		tg_csv_text(port->id.number && tg_panel_is_in_doubt(port) ? "not known" : "", ",");
}
