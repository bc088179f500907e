/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Cells for a spreadsheet, in which text stays text. */
#ifndef TOOLS_PRINT_CSV_H
#define TOOLS_PRINT_CSV_H

#include "fabric/port.h"

/* Of valid UTF-8, and followed by `end`: a comma, or the end of the row. */
void tg_csv_text(const char *text, const char *end);

/* Three cells and a comma: the name, the port and the GUID. */
void tg_csv_port(const struct tg_port *port);

/* One cell and a comma: where the port is on a front panel. */
void tg_csv_label(const struct tg_port *port);

#endif
