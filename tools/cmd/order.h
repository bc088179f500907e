/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What disable, release and mute share. */
#ifndef TOOLS_CMD_ORDER_H
#define TOOLS_CMD_ORDER_H

#include <jansson.h>

/* Leaves exactly `count` operands after argv[0], the port first, or does not return. */
void tg_order_parse(const char *operands, int count, const char *summary, int argc, char ***argv);

enum tg_awaited {
	TG_AWAIT_NOTHING,
	TG_AWAIT_DISABLED,
	TG_AWAIT_ENABLED,
};

/* Steals the request, waits for the port's row to confirm it, and returns the exit code. */
int tg_order_give(json_t *request, enum tg_awaited awaited);

#endif
