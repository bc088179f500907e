/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A moment in the past, as people type it. */
#ifndef TOOLS_CLI_SINCE_H
#define TOOLS_CLI_SINCE_H

#include "trap/time.h"

/*
 * Reads the value of --since: "10m", "2 hours ago", "2026-12-25", "2026-12-25 03:10[:07]", RFC
 * 3339, "03:10" (the last time that it was), "now", "today", "yesterday" or "@SECONDS". Without a
 * zone it is local time. Returns the time since 1970, or does not return.
 */
tg_time tg_since_option(const char *text);

#endif
