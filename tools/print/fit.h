/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Text cut to a number of a terminal's columns. */
#ifndef TOOLS_PRINT_FIT_H
#define TOOLS_PRINT_FIT_H

#include "tools/print/writer.h"

/* Loses its end. Without `utf8`, other characters become a question mark for each column. */
struct tg_text tg_fit_line(const char *text, unsigned int width, bool utf8);

/* Loses its middle, since names differ at their ends. */
struct tg_text tg_fit_name(const char *text, unsigned int width);

#endif
