/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The settings of opensm.conf that matter to us, read as OpenSM 3.3.23 reads them. */
#ifndef CONFIG_CONF_FILE_H
#define CONFIG_CONF_FILE_H

#include <glib.h>
#include <stdbool.h>

#define TG_CONF_MAX_SIZE (1024 * 1024)
/* OpenSM takes what a line has beyond this for a line of its own. */
#define TG_CONF_MAX_LINE 1022

struct tg_conf {
	char *plugin_name; /* event_plugin_name, or NULL */
	char *plugin_options; /* event_plugin_options, or NULL */
	char *node_name_map; /* node_name_map_name, or NULL */
	char *routing_engine; /* or NULL */
	unsigned int plugin_name_line; /* 0 if the file has none */
	unsigned int plugin_options_line;
	unsigned int routing_engine_line;
	bool babbling_port_policy;
	bool sweep_on_trap;
};

/* Gets one printable line about something that OpenSM reads otherwise than it was meant. */
typedef void tg_conf_complain_fn(void *context, unsigned int line, const char *message);

/* Fills `conf` with what OpenSM would use, mistakes and all. `complain` may be NULL. */
void tg_conf_parse(struct tg_conf *conf, const char *text, size_t size,
		   tg_conf_complain_fn *complain, void *context);

/*
 * The same from a file. Fails, with nothing in `conf` to free, unless `path` is a readable regular
 * file of at most TG_CONF_MAX_SIZE bytes, so that it never waits on a pipe or a device.
 */
bool tg_conf_read(struct tg_conf *conf, const char *path, tg_conf_complain_fn *complain,
		  void *context, GError **error);

/* Only the text, likewise; or NULL. g_free() it. */
char *tg_conf_load(const char *path, size_t *size, GError **error);

/* Whether OpenSM would load the plugin `name`; also counts all that it would try to load. */
bool tg_conf_loads(const struct tg_conf *conf, const char *name, unsigned int *plugins);

void tg_conf_clear(struct tg_conf *conf);

#endif
