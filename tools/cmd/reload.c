// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/call.h"
#include "tools/cmd/commands.h"

static bool print_changes(json_t *changes, GError **error)
{
	if (!json_array_size(changes))
		tg_print("nothing changed");
	for (size_t i = 0; i < json_array_size(changes); i++) {
		const char *option, *from, *to;
		json_error_t why;
		int fixed;

		if (json_unpack_ex(json_array_get(changes, i), &why, 0, "{s:s, s:s, s:s, s:b}",
				   "option", &option, "from", &from, "to", &to, "needs_restart",
				   &fixed))
			return tg_bad_reply(error, why.text);
		tg_print(fixed ? "%s: stays %s; %s needs a restart of OpenSM" :
				 "%s: was %s, now %s",
			 option, *from ? from : "(none)", *to ? to : "(none)");
	}
	return true;
}

int tg_cmd_reload(char **argv)
{
	static const GOptionEntry options[] = { TG_JSON_FLAG("Print JSON"), { 0 } };
	static const struct tg_usage usage = {
		.summary =
			"Reread the options from opensm.conf or from watch's file, and the plan.",
		.options = options,
		.groups = { &tg_client_options },
	};
	g_autoptr(GError) error = NULL;
	json_auto_t *last = NULL;
	json_t *changes, *warnings;

	tg_parse_args(&usage, argv);
	last = tg_call(tg_request_new("reload", NULL), NULL, NULL, &error);
	changes = json_object_get(last, "changes");
	warnings = json_object_get(last, "warnings");
	for (size_t i = 0; i < json_array_size(warnings); i++)
		tg_note("%s", json_string_value(json_array_get(warnings, i)) ?: "");
	json_object_del(last, "ok");
	if (last && !json_is_array(changes))
		tg_bad_reply(&error, "changes is missing or wrong");
	else if (last && tg_json_wanted)
		tg_print_json(json_incref(last));
	else if (last)
		print_changes(changes, &error);
	return error ? tg_fail("%s", error->message) : EXIT_SUCCESS;
}
