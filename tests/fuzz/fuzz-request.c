// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A line from a client of the control socket. */
#include "service/control/request.h"
#include "tests/fuzz/text.h"

static void check_port(const struct tg_port_spec *spec)
{
	require(spec->name[0] && memchr(spec->name, 0, sizeof(spec->name)));
	require(spec->port >= TG_ANY_PORT && spec->port <= UINT8_MAX);
	require(spec->lid < 0xc000 && !(spec->lid && spec->guid));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tg_request request;
	const char *mistake = tg_request_parse(&request, (const char *)data, size);
	const enum tg_command command = request.command;

	if (mistake) {
		require_message(mistake);
		tg_request_clear(&request);
		return 0;
	}
	require(size < TG_REQUEST_SIZE && command < TG_COMMANDS);
	if (request.has_port)
		check_port(&request.port);
	else if (!request.ports)
		require(command != TG_COMMAND_PORT && command != TG_COMMAND_DISABLE &&
			command != TG_COMMAND_RELEASE && command != TG_COMMAND_MUTE);
	for (guint i = 0; request.ports && i < request.ports->len; i++)
		check_port(&g_array_index(request.ports, struct tg_port_spec, i));
	require(!request.ports || (!request.has_port && request.ports->len));
	require(!request.follow || command == TG_COMMAND_EVENTS);
	require(!request.duration || command == TG_COMMAND_MUTE);
	require(request.duration <= TG_MUTE_MOST_DAYS * (24 * TG_HOUR));
	require(request.since % TG_USEC == 0 && request.since != TG_NEVER);
	require_clean(request.note, sizeof(request.note));
	tg_request_clear(&request);
	return 0;
}
