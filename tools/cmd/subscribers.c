// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard subscribers: who gets the Reports, and whether they answer. */
#include <inttypes.h>

#include "tools/client/ask.h"
#include "tools/cmd/commands.h"
#include "tools/print/notice.h"
#include "tools/print/columns.h"

#define ROW(rows, i) (&g_array_index(rows, struct tg_subscriber_record, i))

static int silent_first(const void *first, const void *second)
{
	const struct tg_subscriber_record *a = first, *b = second;

	return (b->standing == TG_SILENT) - (a->standing == TG_SILENT);
}

static void print_json(const GArray *rows)
{
	json_t *array = json_array();

	for (guint i = 0; i < rows->len; i++)
		json_array_append_new(
			array, tg_fields_write(json_object(), tg_subscriber_fields, ROW(rows, i)));
	tg_print_json(json_pack("{s:o}", "subscribers", array));
}

static void print_table(const GArray *rows)
{
	struct tg_columns table = { 0 };

	tg_columns_add(&table, "STATE\tPORT\t>LID\t>QPN\t>SUBS\t>SENT\t>ANSWERED\t>FAILED\t"
			       ">IN-FLIGHT\t>WAITING\tNOTES");
	for (guint i = 0; i < rows->len; i++) {
		const struct tg_subscriber_record *row = ROW(rows, i);
		const uint64_t counts[] = { row->port.lid,  row->qpn,	   row->subscriptions,
					    row->sent,	    row->answered, row->failed,
					    row->in_flight, row->waiting };

		tg_cell(&table, "%s", tg_standing_name(row->standing));
		tg_columns_put(&table, tg_port_text(&row->port));
		for (size_t column = 0; column < G_N_ELEMENTS(counts); column++)
			tg_cell(&table, "%" PRIu64, counts[column]);
		tg_columns_put(&table,
			       row->no_pkey ?
				       tg_text("%" PRIu64
					       " not sent: no P_Key is shared with their ports",
					       row->no_pkey) :
				       tg_text("%s", ""));
	}
	tg_columns_print(&table);
}

int tg_cmd_subscribers(char **argv)
{
	static const GOptionEntry options[] = { TG_JSON_FLAG("Print JSON"), { 0 } };
	static const struct tg_usage usage = {
		.summary = "List who has subscribed to link error traps, the silent first.",
		.options = options,
		.groups = { &tg_client_options },
	};
	g_autoptr(GError) error = NULL;
	g_autoptr(GArray) rows = NULL;

	tg_parse_args(&usage, argv);
	rows = tg_ask_subscribers(&error);
	if (!rows)
		return tg_fail("%s", error->message);
	g_array_sort(rows, silent_first);
	if (tg_json_wanted)
		print_json(rows);
	else if (rows->len)
		print_table(rows);
	else
		tg_print("Nobody has subscribed to traps %s.", tg_trap_list("or").str);
	return EXIT_SUCCESS;
}
