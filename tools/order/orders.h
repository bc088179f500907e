/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What disable, drain, release, accept and mute share: one order for each link that they name. */
#ifndef TOOLS_ORDER_ORDERS_H
#define TOOLS_ORDER_ORDERS_H

#include "tools/client/call.h"

#define TG_DRY_RUN_FLAG(to) TG_FLAG("dry-run", 'n', to, "Show what it would do, and change nothing")
#define TG_YES_FLAG(to) TG_FLAG("yes", 'y', to, "Do not ask first")

/* --note and --json. */
extern const struct tg_option_group tg_order_options;

struct tg_orders {
	json_t *request; /* without a port; it is stolen */
	enum tg_pending awaited;
	bool accepting;
	gboolean dry_run, yes, all;
};

/* With the note. Does not return if that is too long. */
json_t *tg_order_new(const char *command);

/* Gives none unless each operand is right, and goes on after a refusal. Returns the exit code. */
int tg_orders_send(const struct tg_orders *orders, char *const *operands);

#endif
