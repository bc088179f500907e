// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard check-config: what an opensm.conf would put in force, and its mistakes. */
#include "tools/cmd/check-config.h"

#include <stdio.h>

#include "config/conf-file.h"
#include "config/options.h"
#include "config/words.h"
#include "tools/cli/command.h"
#include "tools/print/writer.h"

#define PLUGIN "trapguard"

struct check {
	const char *path;
	struct tg_conf conf;
	struct tg_options options;
	bool loaded;
	json_t *mistakes;
};

static void add_mistake(void *context, unsigned int line, const char *message)
{
	struct check *check = context;

	json_array_append_new(check->mistakes, json_pack("{s:i, s:o}", "line", (int)line, "message",
							 tg_json_text(message)));
}

static void add_wrong_word(void *context, const char *message)
{
	struct check *check = context;

	add_mistake(check, check->conf.plugin_options_line, message);
}

/* With no other plugin to own it, a word without our prefix can only be a slip. */
static void check_stray_words(struct check *check)
{
	const char *cursor = check->conf.plugin_options;
	struct tg_word word;

	while (cursor && tg_next_word(&cursor, &word)) {
		if (!word.ours) {
			g_autofree char *typed = tg_span_printable(word.text);
			g_autofree char *message = g_strdup_printf(
				"%s: no plugin reads this word; ours are trapguard.KEY=VALUE",
				typed);

			add_wrong_word(check, message);
		}
	}
}

static void check_plugin(struct check *check)
{
	const struct tg_conf *conf = &check->conf;
	unsigned int plugins;

	check->loaded = tg_conf_loads(conf, PLUGIN, &plugins);
	if (!check->loaded)
		add_mistake(check, conf->plugin_name_line,
			    "OpenSM would not load the plugin: write 'event_plugin_name " PLUGIN
			    "', with any other plugins after a space");
	tg_options_parse(&check->options, conf->plugin_options, add_wrong_word, check);
	if (check->loaded && plugins == 1)
		check_stray_words(check);
}

static json_t *to_json(const struct check *check)
{
	json_t *record = json_object();

	json_object_set_new(record, "file", tg_json_text(check->path));
	json_object_set_new(record, "ok", json_boolean(!json_array_size(check->mistakes)));
	json_object_set_new(record, "loaded", json_boolean(check->loaded));
	json_object_set_new(record, "babbling_port_policy",
			    json_boolean(check->conf.babbling_port_policy));
	json_object_set_new(record, "sweep_on_trap", json_boolean(check->conf.sweep_on_trap));
	json_object_set_new(record, "options", tg_options_json(&check->options));
	json_object_set(record, "mistakes", check->mistakes);
	return record;
}

json_t *tg_check_config(const char *path, GError **error)
{
	struct check check = { .path = path, .mistakes = json_array() };
	json_t *record = NULL;

	if (tg_conf_read(&check.conf, path, add_mistake, &check, error)) {
		check_plugin(&check);
		record = to_json(&check);
	}
	tg_conf_clear(&check.conf);
	json_decref(check.mistakes);
	return record;
}

static void print_json(const struct check *check)
{
	tg_print_json(to_json(check));
}

static void print_row(const char *prefix, const char *key, const char *value, const char *help)
{
	g_autofree char *name = g_strconcat(prefix, key, NULL);
	g_autofree char *safe = tg_safe_text(value);

	printf("%-28s %-10s %s\n", name, safe, help);
}

static void print_settings(const struct check *check)
{
	const struct tg_conf *conf = &check->conf;

	print_row("", "plugin", check->loaded ? "loaded" : "NOT LOADED",
		  check->loaded ? "event_plugin_name lists it" : "no option below takes effect");
	print_row("", "babbling_port_policy", conf->babbling_port_policy ? "TRUE" : "FALSE",
		  conf->babbling_port_policy ? "a babbling link is disabled" :
					       "a babbling link is never disabled");
	print_row("", "sweep_on_trap", conf->sweep_on_trap ? "TRUE" : "FALSE",
		  conf->sweep_on_trap ? "traps start sweeps" : "a trap alone starts no sweep");
	for (const struct tg_option *option = tg_option_table; option->key; option++) {
		g_autofree char *value = tg_option_value(option, &check->options);

		print_row(PLUGIN ".", option->key, value, option->help);
	}
}

static void print_text(const struct check *check)
{
	print_settings(check);
	fflush(stdout);
	for (size_t i = 0; i < json_array_size(check->mistakes); i++) {
		const json_t *mistake = json_array_get(check->mistakes, i);
		int line = (int)json_integer_value(json_object_get(mistake, "line"));

		fputs(check->path, stderr);
		if (line)
			fprintf(stderr, ":%d", line);
		fprintf(stderr, ": %s\n", json_string_value(json_object_get(mistake, "message")));
	}
}

static int run(const char *path, void (*print)(const struct check *check))
{
	struct check check = { .path = path, .mistakes = json_array() };
	g_autoptr(GError) error = NULL;
	int status;

	if (tg_conf_read(&check.conf, path, add_mistake, &check, &error)) {
		check_plugin(&check);
		print(&check);
		status = json_array_size(check.mistakes) ? TG_EXIT_FAILURE : TG_EXIT_OK;
	} else {
		status = tg_fail("%s", error->message);
	}
	tg_conf_clear(&check.conf);
	json_decref(check.mistakes);
	return status;
}

int tg_cmd_check_config(int argc, char **argv)
{
	gboolean json = FALSE;
	const GOptionEntry options[] = {
		{ "json", 'j', 0, G_OPTION_ARG_NONE, &json, "Print one JSON object", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const struct tg_usage usage = {
		.operands = "FILE",
		.summary = "Say what an opensm.conf would put in force, and fail on a mistake.",
		.options = options,
	};

	tg_parse_args(&usage, &argc, &argv);
	if (argc != 2)
		return tg_usage_error("name one file, such as /etc/opensm/opensm.conf");
	return run(argv[1], json ? print_json : print_text);
}
