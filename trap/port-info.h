/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The PortInfo attribute, as far as switching a port off and on needs it. */
#ifndef TRAP_PORT_INFO_H
#define TRAP_PORT_INFO_H

#include <stdbool.h>
#include <stdint.h>

#define TG_PORT_INFO_SIZE 64
#define TG_EXTENDED_SPEEDS (1u << 31) /* in its modifier: the asker knows of them */

struct tg_port_info {
	uint8_t bytes[TG_PORT_INFO_SIZE];
};

bool tg_port_info_is_disabled(const struct tg_port_info *info);

/* Whether the link has trained, and so carries directed-route SMPs. */
bool tg_port_info_is_up(const struct tg_port_info *info);

/* Whether it carries data too. */
bool tg_port_info_is_active(const struct tg_port_info *info);

/* How far a link has come. A port that is disabled is down. */
enum tg_port_state {
	TG_PORT_UNKNOWN,
	TG_PORT_DOWN,
	TG_PORT_INIT,
	TG_PORT_ARMED,
	TG_PORT_ACTIVE,
};

enum tg_port_state tg_port_info_state(const struct tg_port_info *info);

/* Of a switch's port 0: whether it lacks what an SM gives it, as it does after a reset. */
bool tg_port_info_is_unconfigured(const struct tg_port_info *info);

/* Turns the answer to a Get into a Set that disables or enables the port, and changes no more. */
void tg_port_info_switch(struct tg_port_info *info, bool off);

#endif
