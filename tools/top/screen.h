/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The terminal of `top`. Only this part knows ncurses. */
#ifndef TOOLS_TOP_SCREEN_H
#define TOOLS_TOP_SCREEN_H

#include "tools/print/rows.h"

#define TG_TOP_ROWS 1000

/* Expects an update at this interval. `all` is as in `ports`. Exits if the terminal will not do. */
void tg_screen_open(tg_time interval, bool all);
void tg_screen_close(void);

/* It keeps a reference to the rows. */
void tg_screen_update(const struct tg_status *status, GArray *rows);

/* Keeps the last update on the screen, under the reason why there is none newer. */
void tg_screen_warn(const char *trouble);

/* Acts on keys, a change of size and an overdue update, without waiting. False at the end. */
bool tg_screen_poll(void);

#endif
