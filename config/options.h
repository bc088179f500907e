/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The plugin's options: the words trapguard.KEY=VALUE of OpenSM's event_plugin_options. */
#ifndef CONFIG_OPTIONS_H
#define CONFIG_OPTIONS_H

#include <stdint.h>

#include "config/option-types.h"
#include "cable/cause.h"

#define TG_PATH_SIZE 512
#define TG_GROUP_SIZE 64
#define TG_LIST_SIZE 1024

/* An empty path stands for the default place, or for none; trapguard-options(5) says which. */
struct tg_options {
	tg_time report_interval;
	tg_time report_timeout;
	uint32_t report_rate;
	uint32_t report_window;
	uint32_t max_in_flight;
	uint32_t max_subscribers;
	tg_time subscriber_timeout;
	uint32_t max_ports;
	uint32_t max_disables;
	uint32_t min_uplinks;
	char protect[TG_LIST_SIZE];
	bool dry_run;
	bool observe;
	tg_time auto_release;
	uint32_t actions[TG_CAUSES]; /* enum tg_action; only some causes have such an option */
	uint32_t flap_count;
	tg_time flap_window;
	tg_time flap_quiet;
	tg_time down_after;
	tg_time poll_interval;
	double max_ber; /* 0 for auto */
	bool vendor_registers;
	char plan[TG_LIST_SIZE];
	char socket[TG_PATH_SIZE];
	char socket_group[TG_GROUP_SIZE];
	char state_file[TG_PATH_SIZE];
	bool history;
	char history_file[TG_PATH_SIZE];
	uint32_t history_size;
	char journal[TG_PATH_SIZE];
	uint32_t journal_size;
	bool syslog;
	char metrics_file[TG_PATH_SIZE];
	tg_time metrics_interval;
	uint32_t metrics_ports;
	bool inband;
};

/* Gets one printable line, without a newline, that names the word and what is allowed. */
typedef void tg_complain_fn(void *context, const char *message);

/*
 * Sets every option to its default, then applies our words in `line`, which may be NULL. A wrong
 * word is complained of and changes nothing. Returns the number of wrong words.
 */
unsigned int tg_options_parse(struct tg_options *options, const char *line,
			      tg_complain_fn *complain, void *context);

/* Puts the port GUID in place of each {guid} in the paths. */
void tg_options_expand(struct tg_options *options, uint64_t guid);

/* Every option, in the manual's order. A NULL key ends it. */
extern const struct tg_option tg_option_table[];

/* The value of `option` in `options`, as it would be typed. g_free() it. */
char *tg_option_value(const struct tg_option *option, const struct tg_options *options);

/* What `option` takes, such as "a whole number from 1 to 64". g_free() it. */
char *tg_option_allowed(const struct tg_option *option);

#endif
