// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/doctor/config.h"

#include <string.h>

#include "config/engine-list.h"
#include "config/words.h"
#include "service/store/plan-files.h"

static void add(GPtrArray *list, unsigned int line, const char *message)
{
	struct tg_mistake *mistake = g_malloc(sizeof(*mistake) + strlen(message) + 1);

	mistake->line = line;
	g_stpcpy(mistake->message, message);
	g_ptr_array_add(list, mistake);
}

static void add_mistake(void *context, unsigned int line, const char *message)
{
	add(((struct tg_config *)context)->mistakes, line, message);
}

static void add_wrong_engine(void *context, const char *unknown, const char *message)
{
	struct tg_config *config = context;
	g_autofree char *doubt = g_strconcat(TG_UNLESS_ADDED, message, NULL);

	if (unknown && config->other_plugins)
		add(config->warnings, config->conf.routing_engine_line, doubt);
	else
		add(config->mistakes, config->conf.routing_engine_line, message);
}

static void add_wrong_word(void *context, const char *message)
{
	struct tg_config *config = context;

	add_mistake(config, config->conf.plugin_options_line, message);
}

/* With no other plugin to own it, a word without our prefix can only be a mistake. */
static void check_stray_words(struct tg_config *config)
{
	const char *cursor = config->conf.plugin_options;
	struct tg_word word;

	while (cursor && tg_next_word(&cursor, &word)) {
		g_autofree char *typed = tg_span_printable(word.text);
		g_autofree char *message = g_strdup_printf(
			"%s: no plugin reads this word; ours are trapguard.KEY=VALUE", typed);

		if (!word.ours)
			add_wrong_word(config, message);
	}
}

static void check_plan(struct tg_config *config)
{
	struct tg_plan *plan = tg_plan_files_read(config->options.plan);

	for (guint i = 0; i < plan->problems.messages->len; i++)
		add_wrong_word(config, plan->problems.messages->pdata[i]);
	tg_plan_free(plan);
}

bool tg_config_check(struct tg_config *config, const char *path, GError **error)
{
	unsigned int plugins;

	*config = (struct tg_config){ .mistakes = g_ptr_array_new_with_free_func(g_free),
				      .warnings = g_ptr_array_new_with_free_func(g_free) };
	if (!tg_conf_read(&config->conf, path, add_mistake, config, error))
		return false;
	config->loaded = tg_conf_loads(&config->conf, "trapguard", &plugins);
	if (!config->loaded)
		add_mistake(
			config, config->conf.plugin_name_line,
			"OpenSM would not load the plugin: write 'event_plugin_name trapguard', "
			"with any other plugins after a space");
	tg_options_parse(&config->options, config->conf.plugin_options, add_wrong_word, config);
	check_plan(config);
	config->other_plugins = plugins - config->loaded;
	if (config->loaded && !config->other_plugins)
		check_stray_words(config);
	tg_engine_list_check(config->conf.routing_engine, add_wrong_engine, config);
	return true;
}
