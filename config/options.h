/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The plugin's options: the words trapguard.KEY=VALUE of OpenSM's event_plugin_options. */
#ifndef CONFIG_OPTIONS_H
#define CONFIG_OPTIONS_H

#include <stdint.h>

#include "trap/time.h"

struct tg_options {
	tg_time report_interval;
	tg_time report_timeout;
	uint32_t report_rate;
	uint32_t report_window;
	uint32_t max_in_flight;
	uint32_t max_subscribers;
	uint32_t max_ports;
};

/* Gets one printable line, without a newline, that names the word and what is allowed. */
typedef void tg_complain_fn(void *context, const char *message);

/*
 * Sets every option to its default, then applies our words in `line`, which may be NULL. A wrong
 * word is complained of and changes nothing. Returns the number of wrong words.
 */
unsigned int tg_options_parse(struct tg_options *options, const char *line,
			      tg_complain_fn *complain, void *context);

#endif
