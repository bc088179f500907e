/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The console commands that are ours, or that ibsim must not see as they are. */
#ifndef SIM_STRICT_COMMANDS_H
#define SIM_STRICT_COMMANDS_H

#include <stdbool.h>

#include "sim/strict/model.h"

/* What may follow a command's name, in this order. */
enum tg_operand {
	TG_NODE = 1 << 0, /* "name" */
	TG_PORT = 1 << 1, /* [number], after it */
	TG_PEER = 1 << 2, /* "name"[number] */
	TG_NUMBER = 1 << 3,
	TG_ON_OFF = 1 << 4,
	TG_QUIET = 1 << 5,
	TG_REST = 1 << 6, /* anything else, for ibsim */
	TG_WIDE = 1 << 7, /* the number may have 64 bits */
};

struct tg_operands {
	const char *line;
	struct tg_sim_node *node;
	struct tg_sim_port *port, *peer;
	uint64_t number;
	bool on, quiet;
	gint64 now;
};

struct tg_console_command {
	const char *name, *usage;
	unsigned int required, optional;
	/* Returns why it failed, or NULL. */
	const char *(*run)(const struct tg_operands *operands);
};

/* NULL for one of ibsim's own. Case does not matter. */
const struct tg_console_command *tg_console_command(const char *name);

/* Runs the lines that have come. False at the end of the input. */
bool tg_console_read(void);

#endif
