// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard check-config: what an opensm.conf would put in force, and its mistakes. */
#include "tools/cmd/commands.h"
#include "tools/doctor/config.h"

#define ROW "%-28s %-10s %s"

static json_t *mistakes_json(const GPtrArray *list)
{
	json_t *mistakes = json_array();

	for (guint i = 0; i < list->len; i++) {
		const struct tg_mistake *mistake = list->pdata[i];

		json_array_append_new(mistakes,
				      json_pack("{s:i, s:o}", "line", (int)mistake->line, "message",
						tg_json_text(mistake->message)));
	}
	return mistakes;
}

static void print_json(const char *path, const struct tg_config *config)
{
	tg_print_json(json_pack(
		"{s:o, s:b, s:b, s:b, s:b, s:o, s:o, s:o, s:o}", "file", tg_json_text(path), "ok",
		!config->mistakes->len, "loaded", config->loaded, "babbling_port_policy",
		config->conf.babbling_port_policy, "sweep_on_trap", config->conf.sweep_on_trap,
		"routing_engine", tg_json_text(config->conf.routing_engine), "options",
		tg_options_json(&config->options), "mistakes", mistakes_json(config->mistakes),
		"warnings", mistakes_json(config->warnings)));
}

static void print_settings(const struct tg_config *config)
{
	const struct tg_conf *conf = &config->conf;

	tg_print(ROW, "plugin", config->loaded ? "loaded" : "NOT LOADED",
		 config->loaded ? "event_plugin_name lists it" : "no option below takes effect");
	tg_print(ROW, "babbling_port_policy", conf->babbling_port_policy ? "TRUE" : "FALSE",
		 conf->babbling_port_policy ? "a babbling link is disabled" :
					      "a babbling link is never disabled");
	tg_print(ROW, "sweep_on_trap", conf->sweep_on_trap ? "TRUE" : "FALSE",
		 conf->sweep_on_trap ? "traps start sweeps" : "a trap alone starts no sweep");
	for (const struct tg_option *option = tg_option_table; option->key; option++) {
		g_autofree char *value = tg_option_value(option, &config->options);

		tg_print(ROW, tg_text("trapguard.%s", option->key).str, value, option->help);
	}
}

static void print_mistakes(const char *path, const GPtrArray *list)
{
	for (guint i = 0; i < list->len; i++) {
		const struct tg_mistake *mistake = list->pdata[i];

		tg_write(stderr, "%s%s: %s", path,
			 mistake->line ? tg_text(":%u", mistake->line).str : "", mistake->message);
	}
}

static void print_text(const char *path, const struct tg_config *config)
{
	print_settings(config);
	fflush(stdout);
	print_mistakes(path, config->mistakes);
	print_mistakes(path, config->warnings);
}

int tg_cmd_check_config(char **argv)
{
	static const GOptionEntry options[] = { TG_JSON_FLAG("Print one JSON object"), { 0 } };
	static const struct tg_usage usage = {
		.operands = "FILE",
		.missing = "name one file, such as /etc/opensm/opensm.conf",
		.summary = "Say what an opensm.conf would put in force, and fail on a mistake.",
		.options = options,
	};
	static struct tg_config config;
	const char *path = *tg_parse_args(&usage, argv);
	g_autoptr(GError) error = NULL;

	if (!tg_config_check(&config, path, &error))
		return tg_fail("%s", error->message);
	(tg_json_wanted ? print_json : print_text)(path, &config);
	return config.mistakes->len ? EXIT_FAILURE : EXIT_SUCCESS;
}
