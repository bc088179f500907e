/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The outputs' only way to the plugin. A thread that hangs on a disk cannot be joined, and may wake
 * when the plugin is gone. So the gate is shut on it, and it then waits here until OpenSM exits.
 */
#ifndef SERVICE_OUTPUTS_GATE_H
#define SERVICE_OUTPUTS_GATE_H

#include "service/services.h"

struct tg_gate {
	pthread_mutex_t lock;
	struct tg_services *services;
};

/* As in struct tg_backend. */
void tg_gate_status(struct tg_gate *gate, struct tg_status *status);
size_t tg_gate_ports(struct tg_gate *gate, uint32_t *cursor, struct tg_row *rows, size_t room);
size_t tg_gate_records(struct tg_gate *gate, uint32_t *cursor, struct tg_record *records,
		       size_t room);
void tg_gate_restore(struct tg_gate *gate, const struct tg_record *record);

/* As in service/history.h. */
uint64_t tg_gate_latest(struct tg_gate *gate);
bool tg_gate_next(struct tg_gate *gate, uint64_t after, struct tg_event *event);

/* Publishes an error event. */
__attribute__((format(printf, 2, 3))) void tg_gate_complain(struct tg_gate *gate,
							    const char *format, ...);

/* For good. It waits for a call that is under way. */
void tg_gate_shut(struct tg_gate *gate);

#endif
