/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Writes HTML and SVG to standard output, so that text from the fabric stays text. */
#ifndef TOOLS_PAGE_MARKUP_H
#define TOOLS_PAGE_MARKUP_H

#include "tools/print/words.h"

/* Every argument is escaped. */
void tg_html(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* By its short name, set apart so that one written from the right cannot move what is around it. */
void tg_html_port(const struct tg_port *port);

/* The page has no script and loads nothing. */
void tg_html_begin(const char *title);
void tg_html_end(void);

#endif
