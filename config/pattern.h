/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Names with ranges of numbers in them, as Slurm writes them: "gpu[01-16,20]". */
#ifndef CONFIG_PATTERN_H
#define CONFIG_PATTERN_H

#include <glib.h>
#include <stdbool.h>
#include <stddef.h>

/* Whether it has such a range. */
bool tg_is_pattern(const char *text);

/* What is left of `name` after a start that fits the pattern in any letter case, or NULL. */
const char *tg_pattern_skip(const char *pattern, const char *name);

/* Adds each name that it stands for. False if `names` would then have more than `most`. */
bool tg_pattern_expand(const char *pattern, GPtrArray *names, size_t most);

/* The length up to the first comma that is in no range. */
size_t tg_pattern_length(const char *list);

#endif
