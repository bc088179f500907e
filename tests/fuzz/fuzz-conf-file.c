// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* opensm.conf, as any bytes. */
#include "config/conf-file.h"
#include "config/engine-list.h"
#include "tests/fuzz/text.h"

#define MOST_LINES 12 /* more would add time, and reach nothing new */

struct place {
	unsigned int line, lines;
};

static void complain(void *context, unsigned int line, const char *message)
{
	struct place *place = context;

	require(line >= place->line && line <= place->lines);
	place->line = line;
	require_message(message);
}

static void complain_of_engine(void *context, const char *unknown, const char *message)
{
	(void)context;
	require(!unknown || *unknown);
	require_message(message);
}

/* A value is part of one line of the file, without its comment. */
static void check_value(const char *value, unsigned int line, const uint8_t *data, size_t size)
{
	if (!value)
		return;
	require(line && strlen(value) < TG_CONF_MAX_LINE && !strpbrk(value, "#\n"));
	require(memmem(data, size, value, strlen(value)));
}

/* A line put in front changes nothing but the line numbers. */
static void check_shifted(const struct tg_conf *conf, const char *text, size_t size)
{
	g_autoptr(GString) longer = g_string_append_len(g_string_new("# x\n"), text, (gssize)size);
	struct tg_conf again;

	tg_conf_parse(&again, longer->str, longer->len, NULL, NULL);
	require(!g_strcmp0(again.plugin_name, conf->plugin_name));
	require(!g_strcmp0(again.plugin_options, conf->plugin_options));
	require(again.plugin_name_line == conf->plugin_name_line + !!conf->plugin_name_line);
	require(again.babbling_port_policy == conf->babbling_port_policy);
	require(again.sweep_on_trap == conf->sweep_on_trap);
	tg_conf_clear(&again);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct place place = { 1, 1 };
	unsigned int plugins;
	struct tg_conf conf;

	for (size_t i = 0; i < size; i++)
		place.lines += data[i] == '\n';
	if (place.lines > MOST_LINES)
		return -1;
	tg_conf_parse(&conf, (const char *)data, size, complain, &place);
	require(conf.plugin_name_line <= place.lines && conf.plugin_options_line <= place.lines);
	check_value(conf.plugin_name, conf.plugin_name_line, data, size);
	check_value(conf.plugin_options, conf.plugin_options_line, data, size);
	check_value(conf.routing_engine, conf.routing_engine_line, data, size);
	tg_engine_list_check(conf.routing_engine, complain_of_engine, NULL);
	require(!conf.babbling_port_policy || memmem(data, size, "TRUE", 4));
	if (tg_conf_loads(&conf, "trapguard", &plugins))
		require(plugins && conf.plugin_name && strstr(conf.plugin_name, "trapguard"));
	check_shifted(&conf, (const char *)data, size);
	tg_conf_clear(&conf);
	return 0;
}
