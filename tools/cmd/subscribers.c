// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard subscribers: who gets the Reports, and whether they answer. */
#include <stdio.h>
#include <string.h>

#include "tools/client/client.h"
#include "tools/cli/command.h"
#include "tools/print/format.h"
#include "tools/print/table.h"

static gboolean want_json;

static const GOptionEntry options[] = {
	{ "json", 'j', 0, G_OPTION_ARG_NONE, &want_json, "Print JSON", NULL },
	G_OPTION_ENTRY_NULL,
};

static json_t *silent_first(const json_t *rows)
{
	json_t *ordered = json_array();
	size_t silent = 0;

	for (size_t i = 0; i < json_array_size(rows); i++) {
		json_t *row = json_array_get(rows, i);

		if (strcmp(tg_get_text(row, "state"), "silent") == 0)
			json_array_insert(ordered, silent++, row);
		else
			json_array_append(ordered, row);
	}
	return ordered;
}

static void print_table(const json_t *rows)
{
	static const char *const titles[] = { "STATE",	    "PORT",	">LID",	     ">QPN",
					      ">SUBS",	    ">SENT",	">ANSWERED", ">FAILED",
					      ">IN-FLIGHT", ">WAITING", NULL };
	static const char *const counts[] = { "lid",	  "qpn",    "subscriptions", "sent",
					      "answered", "failed", "in_flight",     "waiting" };
	struct tg_table *table = tg_table_new(titles);

	for (size_t i = 0; i < json_array_size(rows); i++) {
		const json_t *row = json_array_get(rows, i);

		tg_table_put(table, tg_get_text(row, "state"));
		tg_table_take(table, tg_end_text(row));
		for (size_t column = 0; column < G_N_ELEMENTS(counts); column++)
			tg_table_put_count(table, tg_get_count(row, counts[column]));
	}
	tg_table_print(table);
	tg_table_free(table);
}

int tg_cmd_subscribers(int argc, char **argv)
{
	const struct tg_usage usage = {
		.summary = "List who has subscribed to traps 129, 130 and 131, the silent first.",
		.options = options,
		.shared_options = tg_client_options,
	};
	json_auto_t *fetched = NULL, *rows = NULL;

	tg_parse_args(&usage, &argc, &argv);
	fetched = tg_client_fetch(tg_client_request("subscribers", NULL));
	if (!fetched)
		return TG_EXIT_FAILURE;
	rows = silent_first(fetched);
	if (want_json)
		tg_print_json(json_pack("{s:O}", "subscribers", rows));
	else if (json_array_size(rows))
		print_table(rows);
	else
		puts("Nobody has subscribed to traps 129, 130 or 131.");
	return TG_EXIT_OK;
}
