/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Durations and counts as people type them, in any locale. A failed parse writes nothing. */
#ifndef CONFIG_VALUE_H
#define CONFIG_VALUE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "trap/time.h"

#define TG_DURATION_SIZE 32

/*
 * Reads "250ms", "1.5 s" or "1h30m". The units are us, ms, s, m or min, h, d and w, in any letter
 * case and also spelled out; a number alone is seconds. Signs and overflow are refused.
 */
bool tg_parse_duration(const char *text, tg_time *duration);

/* Reads a whole number from `min` to `max`, decimal or after 0x. A leading 0 is not octal. */
bool tg_parse_count(const char *text, uint64_t min, uint64_t max, uint64_t *count);

/* Writes `duration` to the microsecond, in the largest unit up to a day that divides it, and
 * returns `text`. */
const char *tg_format_duration(tg_time duration, char text[TG_DURATION_SIZE]);

bool tg_is_duration_unit(const char *text, size_t length);

#endif
