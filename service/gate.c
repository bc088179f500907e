// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/gate.h"

const struct tg_backend *tg_gate_enter(struct tg_gate *gate)
{
	pthread_mutex_lock(&gate->lock);
	return gate->backend;
}

void tg_gate_leave(struct tg_gate *gate)
{
	pthread_mutex_unlock(&gate->lock);
}

size_t tg_gate_ports(struct tg_gate *gate, uint32_t *cursor, struct tg_record *rows, size_t room)
{
	const struct tg_backend *backend = tg_gate_enter(gate);
	const size_t count = backend->ports(backend->context, cursor, rows, room);

	tg_gate_leave(gate);
	return count;
}

uint64_t tg_gate_latest(struct tg_gate *gate)
{
	const uint64_t latest = tg_recent_latest(tg_gate_enter(gate)->recent);

	tg_gate_leave(gate);
	return latest;
}

bool tg_gate_next(struct tg_gate *gate, uint64_t after, struct tg_event *event)
{
	const bool found = tg_recent_next(tg_gate_enter(gate)->recent, after, event);

	tg_gate_leave(gate);
	return found;
}
