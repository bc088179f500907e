/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a long-running command needs of its process: a clock, and a way to be told to stop. */
#ifndef TOOLS_CLI_PROCESS_H
#define TOOLS_CLI_PROCESS_H

#include <stdbool.h>

#include "trap/time.h"

tg_time tg_monotonic_now(void);

/* From now on SIGINT, SIGTERM and SIGHUP only ask to stop, and a closed pipe is an EPIPE. */
void tg_catch_stop_signals(void);
bool tg_stop_requested(void);

#endif
