/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a long-running command needs of its process: a clock, waits, and a way to be stopped. */
#ifndef TOOLS_CLI_PROCESS_H
#define TOOLS_CLI_PROCESS_H

#include "trap/time.h"

tg_time tg_monotonic_now(void);

/* From now on SIGINT, SIGTERM and SIGHUP only ask to stop, and a closed pipe is an EPIPE. */
void tg_catch_stop_signals(void);
bool tg_stop_requested(void);
int tg_stop_signal(void); /* or 0 */

/* False once a stop is requested, or standard output has failed or lost its reader. */
bool tg_output_is_wanted(void);

/* Flushes standard output, and gives the exit code: a closed pipe or a signal is no failure. */
int tg_output_finish(void);

/* From now on the two waits call `goes_on` at least 20 times a second, and fail when it does. */
void tg_wait_while(bool (*goes_on)(void));

/* True once `fd` is readable; false at the deadline. */
bool tg_wait(int fd, tg_time deadline);
bool tg_sleep(tg_time span);

#endif
