/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The text of the state file, without any I/O. docs/outputs.md describes it. */
#ifndef SERVICE_STATE_FORMAT_H
#define SERVICE_STATE_FORMAT_H

#include <glib.h>

#include "service/backend.h"

#define TG_STATE_VERSION 1
#define TG_STATE_MAX_LINKS 4096
#define TG_STATE_MAX_LINE 4096
#define TG_STATE_MAX_SIZE (8 << 20)
#define TG_STATE_WHY_SIZE 96

enum tg_state_verdict {
	TG_STATE_GOOD,
	TG_STATE_DAMAGED,
	TG_STATE_NEWER,
};

/* Takes any bytes. Fills an empty array of struct tg_record if they are good, or else says why. */
enum tg_state_verdict tg_state_parse(const char *text, size_t length, GArray *records,
				     char why[TG_STATE_WHY_SIZE]);

/* g_free() it. NULL without memory. */
char *tg_state_format(const GArray *records);

#endif
