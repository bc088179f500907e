/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The only way to the plugin for a thread that writes files. One that hangs on a disk cannot be
 * joined, and may wake when the plugin is gone. So the gate is shut on it, and it then waits here
 * until OpenSM exits.
 */
#ifndef SERVICE_GATE_H
#define SERVICE_GATE_H

#include <pthread.h>

#include "service/backend.h"

struct tg_gate {
	pthread_mutex_t lock;
	const struct tg_backend *backend;
};

/* Shuts it for good if tg_gate_leave() does not follow. It waits for a call that is under way. */
const struct tg_backend *tg_gate_enter(struct tg_gate *gate);
void tg_gate_leave(struct tg_gate *gate);

/* Calls a function of the backend that returns nothing. */
#define TG_THROUGH(gate, function, ...)                                \
	do {                                                           \
		const struct tg_backend *inside = tg_gate_enter(gate); \
		inside->function(inside->context, __VA_ARGS__);        \
		tg_gate_leave(gate);                                   \
	} while (0)

#define tg_gate_complain(gate, ...) \
	(tg_backend_say(tg_gate_enter(gate), TG_EVENT_ERROR, __VA_ARGS__), tg_gate_leave(gate))

size_t tg_gate_ports(struct tg_gate *gate, uint32_t *cursor, struct tg_record *rows, size_t room);

/* As in service/recent.h. */
uint64_t tg_gate_latest(struct tg_gate *gate);
bool tg_gate_next(struct tg_gate *gate, uint64_t after, struct tg_event *event);

#endif
