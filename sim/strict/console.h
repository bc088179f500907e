/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reads commands on stdin, and passes to ibsim those that are not ours. */
#ifndef SIM_STRICT_CONSOLE_H
#define SIM_STRICT_CONSOLE_H

#include <stdbool.h>

/* Runs the lines that have come. False at the end of the input. */
bool tg_console_read(void);

#endif
