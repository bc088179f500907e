/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The terminal of `top`. Only this part knows ncurses. */
#ifndef TOOLS_TOP_SCREEN_H
#define TOOLS_TOP_SCREEN_H

#include "tools/top/trends.h"

struct tg_screen {
	json_t *status; /* the last that came, or NULL */
	json_t *rows;
	struct tg_trends trends;
	int64_t updated; /* microseconds since 1970 */
	char *trouble; /* why there is nothing newer, or NULL */
	int scroll;
};

enum tg_key {
	TG_KEY_NONE,
	TG_KEY_REDRAW,
	TG_KEY_QUIT,
};

/* Says why if it fails. */
bool tg_screen_open(void);

/* Gives the terminal back as it was, and frees what `screen` holds. */
void tg_screen_close(struct tg_screen *screen);

void tg_screen_draw(struct tg_screen *screen);

/* Waits a moment for a key or a change of size. */
enum tg_key tg_screen_read_key(struct tg_screen *screen);

#endif
