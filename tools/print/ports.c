// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/ports.h"

#include <inttypes.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "tools/print/csv.h"
#include "tools/print/narrow.h"
#include "tools/print/stats.h"

void tg_ports_print(const struct tg_cable_list *list, bool guids)
{
	struct tg_narrow narrow = { list, .count = list->lines->len, .width = UINT16_MAX,
				    .name_of = tg_port_text };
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

static void put_cable(const struct tg_record *row)
{
	const tg_time since = tg_row_since(row);
	json_auto_t *time = since ? tg_json_time((int64_t)(since / TG_USEC)) : NULL;

	tg_csv_text(tg_row_state(row), ",");
	tg_csv_port(&row->end.port);
	tg_csv_label(&row->end.port);
	tg_csv_port(&row->peer.port);
	tg_csv_label(&row->peer.port);
	printf("%s,", json_string_value(time) ?: "");
	tg_csv_text(tg_causes_text(row->causes, " ").str, ",");
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		printf("%" PRIu64 ",", row->end.traps[signal] + row->peer.traps[signal]);
	printf("%" PRIu64 ",", row->flaps);
	tg_csv_text(tg_row_evidence(row, tg_port_text).str, "\r\n");
}

void tg_ports_print_csv(const struct tg_cable_list *list)
{
	fputs("state,name,port,guid,label,peer_name,peer_port,peer_guid,peer_label,since,causes,",
	      stdout);
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		printf("traps_%s,", tg_signals[signal].key);
	fputs("losses,evidence\r\n", stdout);
	for (guint i = 0; i < list->lines->len; i++)
		put_cable(tg_cable_line_at(list, i)->row);
}

struct tg_text tg_left_out_text(const struct tg_cable_list *list, bool confirmed)
{
	const bool one = list->healthy == 1;

	if (!list->healthy)
		return (struct tg_text){ "" };
	return tg_text("%u %s%s %s%s left out; --all lists %s.", list->healthy,
		       confirmed ? "healthy " : "", one ? "cable" : "cables",
		       confirmed ? "" : "with no known fault ", one ? "is" : "are",
		       one ? "it" : "them");
}
