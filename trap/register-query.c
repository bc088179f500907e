// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/register-query.h"

#include <glib.h>
#include <string.h>

/* In the map, besides an InfiniBand port's number. */
#define UNASKED 0
#define ASKED 0xfe
#define NO_PORT 0xff

/* Each query starts at its own port's number, so that several share the search. 0 for none. */
static uint8_t find_local(const uint8_t *port_map, uint8_t start, uint8_t value)
{
	for (unsigned int i = 0; i < TG_LOCAL_PORTS; i++) {
		const uint8_t local = start + i;

		if (local && port_map[local] == value)
			return local;
	}
	return 0;
}

/* Returns the local port to ask about, with `asked` set; or 0. */
static uint8_t choose_register(struct tg_register_query *query, const struct tg_device *device)
{
	uint8_t local =
		device->port_map ? find_local(device->port_map, query->port, query->port) : 1;

	query->asked = local ? g_bit_nth_lsf(query->wanted, -1) : TG_PORT_MAP;
	if (local)
		return local;
	local = find_local(device->port_map, query->port, UNASKED) ?:
			find_local(device->port_map, query->port, ASKED);
	if (local)
		device->port_map[local] = ASKED;
	return local;
}

bool tg_register_query_next(struct tg_register_query *query, struct tg_device *device,
			    struct tg_register_request *request)
{
	if (!query->wanted || !query->port || query->port >= ASKED)
		return false;
	query->asked = TG_GENERAL_INFO;
	query->local_port =
		device->kind == TG_DEVICE_WITH_REGISTERS ? choose_register(query, device) : 0;
	if (device->kind != TG_DEVICE_UNASKED && !query->local_port)
		return false;
	tg_register_ask(request, query->asked, query->local_port);
	return true;
}

void tg_register_query_answer(struct tg_register_query *query, struct tg_device *device,
			      const uint8_t *answer)
{
	if (query->asked == TG_GENERAL_INFO) {
		device->kind = answer && tg_registers_are_supported(answer) ?
				       TG_DEVICE_WITH_REGISTERS :
				       TG_DEVICE_PLAIN;
	} else if (query->asked == TG_PORT_MAP) {
		const uint8_t port =
			answer ? tg_register_mapped_port(answer, query->local_port) : 0;

		device->port_map[query->local_port] = port && port < ASKED ? port : NO_PORT;
	} else {
		query->wanted &= ~(1 << query->asked);
		if (answer)
			tg_register_decode(&query->figures, query->asked, query->local_port,
					   query->lanes, answer);
	}
}

void tg_device_forget(struct tg_device *device)
{
	device->kind = TG_DEVICE_UNASKED;
	if (device->port_map)
		memset(device->port_map, UNASKED, TG_LOCAL_PORTS);
}
