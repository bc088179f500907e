// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/outputs-gate.h"

static const struct tg_backend *enter(struct tg_gate *gate)
{
	pthread_mutex_lock(&gate->lock);
	return &gate->services->backend;
}

static void leave(struct tg_gate *gate)
{
	pthread_mutex_unlock(&gate->lock);
}

void tg_gate_status(struct tg_gate *gate, struct tg_status *status)
{
	const struct tg_backend *backend = enter(gate);

	backend->status(backend->context, status);
	leave(gate);
}

size_t tg_gate_ports(struct tg_gate *gate, uint32_t *cursor, struct tg_row *rows, size_t room)
{
	const struct tg_backend *backend = enter(gate);
	const size_t count = backend->ports(backend->context, cursor, rows, room);

	leave(gate);
	return count;
}

size_t tg_gate_records(struct tg_gate *gate, uint32_t *cursor, struct tg_record *records,
		       size_t room)
{
	const struct tg_backend *backend = enter(gate);
	const size_t count = backend->records(backend->context, cursor, records, room);

	leave(gate);
	return count;
}

void tg_gate_restore(struct tg_gate *gate, const struct tg_record *record)
{
	const struct tg_backend *backend = enter(gate);

	backend->restore(backend->context, record);
	leave(gate);
}

uint64_t tg_gate_latest(struct tg_gate *gate)
{
	uint64_t latest;

	enter(gate);
	latest = tg_history_latest(gate->services->history);
	leave(gate);
	return latest;
}

bool tg_gate_next(struct tg_gate *gate, uint64_t after, struct tg_event *event)
{
	bool found;

	enter(gate);
	found = tg_history_next(gate->services->history, after, event);
	leave(gate);
	return found;
}

void tg_gate_complain(struct tg_gate *gate, const char *format, ...)
{
	struct tg_event event = { .kind = TG_EVENT_ERROR };
	const struct tg_backend *backend;
	va_list arguments;

	va_start(arguments, format);
	tg_event_describe(&event, format, arguments);
	va_end(arguments);
	backend = enter(gate);
	backend->publish(backend->context, &event);
	leave(gate);
}

void tg_gate_shut(struct tg_gate *gate)
{
	enter(gate);
}
