/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A moment in the past, as people type it. */
#ifndef TOOLS_CLI_SINCE_H
#define TOOLS_CLI_SINCE_H

#include <stdbool.h>
#include <stdint.h>

/*
 * Reads "10m", "2 hours ago", "2026-12-25", "2026-12-25 03:10[:07]", RFC 3339, "03:10" (the last
 * time that it was), "now", "today", "yesterday" or "@SECONDS". Without a zone it is local time.
 * `now` and `since` are microseconds since 1970.
 */
bool tg_parse_since(const char *text, int64_t now, int64_t *since);

#endif
