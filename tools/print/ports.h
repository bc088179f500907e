/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The table of `trapguard ports`. */
#ifndef TOOLS_PRINT_PORTS_H
#define TOOLS_PRINT_PORTS_H

#include "tools/print/rows.h"

/* On a terminal it is made to fit. Anything else gets whole names, and one line for each row. */
void tg_ports_print(const GArray *rows, bool guids);

#endif
