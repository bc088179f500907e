/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The unmodified ibsim, as a child that we alone talk to. Each call waits for its result. */
#ifndef SIM_STRICT_IBSIM_H
#define SIM_STRICT_IBSIM_H

#include <glib.h>

#include "sim/strict/protocol.h"

/* What ibsim sends, and to whom. */
struct tg_output {
	unsigned int slot;
	struct tg_datagram datagram;
};

/* `arguments` are ibsim's own. If it ends, so does this process. */
void tg_ibsim_start(const char *sockname, char *const *arguments);

/* Runs a console command. The text that it printed is valid until the next. */
const char *tg_ibsim_console(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* Replaces the message with the reply, and returns whether that tells of success. */
bool tg_ibsim_control(struct tg_control *control);
/* Sends for the client in `slot`. False for what ibsim discards without a word. */
bool tg_ibsim_send(unsigned int slot, const struct tg_datagram *datagram, struct tg_output *output);
/* Sends from a node, through the slot that no client gets. */
void tg_ibsim_send_from(const char *node, const struct tg_datagram *datagram);

/* The traps that the calls above have caused, oldest first. */
bool tg_ibsim_take_trap(struct tg_output *trap);
void tg_ibsim_drop_traps(void);

struct tg_child {
	int commands, replies; /* its console */
};

/* Neither it nor this process outlives the other. */
struct tg_child tg_child_start(const char *sockname, char *const *arguments);
void tg_child_stop(void);

#endif
