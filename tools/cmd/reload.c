// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <stdio.h>

#include "record/json.h"
#include "tools/client/client.h"
#include "tools/cli/command.h"

static const char *value_of(const json_t *change, const char *key)
{
	const char *text = json_string_value(json_object_get(change, key));

	return text && *text ? text : "(none)";
}

static void print_changes(const json_t *changes)
{
	if (!json_array_size(changes))
		puts("nothing changed");
	for (size_t i = 0; i < json_array_size(changes); i++) {
		const json_t *change = json_array_get(changes, i);
		const bool fixed = json_is_true(json_object_get(change, "needs_restart"));

		printf(fixed ? "%s: stays %s; %s needs a restart of OpenSM\n" :
			       "%s: was %s, now %s\n",
		       value_of(change, "option"), value_of(change, "from"),
		       value_of(change, "to"));
	}
}

int tg_cmd_reload(int argc, char **argv)
{
	gboolean as_json = FALSE;
	const GOptionEntry options[] = {
		{ "json", 'j', 0, G_OPTION_ARG_NONE, &as_json, "Print JSON", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const struct tg_usage usage = { .summary = "Reread the plugin's options from opensm.conf.",
					.options = options,
					.shared_options = tg_client_options };
	const json_t *warnings;
	json_t *last;

	tg_parse_args(&usage, &argc, &argv);
	last = tg_client_call(tg_client_request("reload", NULL), NULL, NULL);
	if (!last)
		return TG_EXIT_FAILURE;
	warnings = json_object_get(last, "warnings");
	for (size_t i = 0; i < json_array_size(warnings); i++)
		tg_note("%s", json_string_value(json_array_get(warnings, i)));
	if (as_json) {
		json_object_del(last, "ok");
		json_object_set_new(last, "version", json_integer(TG_JSON_VERSION));
		json_dumpf(last, stdout, JSON_COMPACT);
		putchar('\n');
	} else {
		print_changes(json_object_get(last, "changes"));
	}
	json_decref(last);
	return TG_EXIT_OK;
}
