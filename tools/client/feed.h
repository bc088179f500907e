/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A thread that asks the plugin, so that keys and signals work while OpenSM hangs. A process has
 * one. It is never joined: it ends with the process, and `data` must last as long.
 */
#ifndef TOOLS_CLIENT_FEED_H
#define TOOLS_CLIENT_FEED_H

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

/* Says why if it fails. */
bool tg_feed_start(GThreadFunc produce, void *data);

/* For the thread. Steals `value`, and waits while the reader is behind. */
void tg_feed_put(json_t *value);

/* The next value, or NULL if none comes within `wait` microseconds. */
json_t *tg_feed_take(uint64_t wait);

/* Whether the reader of standard output, or its terminal, has gone. */
bool tg_output_is_gone(void);

/* Flushes standard output, and gives the exit code: a closed pipe or a signal is no failure. */
int tg_output_finish(void);

#endif
