/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The order in which one port's registers are read. Several queries may share a device. */
#ifndef TRAP_REGISTER_QUERY_H
#define TRAP_REGISTER_QUERY_H

#include "trap/registers.h"

#define TG_LOCAL_PORTS 256

/* What is known of a node of NVIDIA's. Zeroed at first. */
struct tg_device {
	enum {
		TG_DEVICE_UNASKED,
		TG_DEVICE_PLAIN,
		TG_DEVICE_WITH_REGISTERS
	} kind;
	uint8_t *port_map; /* of a switch: TG_LOCAL_PORTS zeroed bytes. NULL for an adapter */
};

/* Set the first three, and leave the rest zero. */
struct tg_register_query {
	uint8_t wanted; /* a bit for TG_BIT_ERRORS and each later register */
	uint8_t port, lanes;
	uint8_t local_port;
	enum tg_register asked;
	struct tg_figures figures;
};

#define TG_WANT_BIT_ERRORS (1 << TG_BIT_ERRORS)
#define TG_WANT_MODULE (1 << TG_MODULE_INFO | 1 << TG_LINK_DOWN_INFO)

/* False once there is no more to ask. */
bool tg_register_query_next(struct tg_register_query *query, struct tg_device *device,
			    struct tg_register_request *request);

/* `answer` is NULL for a refusal. */
void tg_register_query_answer(struct tg_register_query *query, struct tg_device *device,
			      const uint8_t *answer);

/* It may have other firmware, or its ports may be split otherwise. */
void tg_device_forget(struct tg_device *device);

#endif
