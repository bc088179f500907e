// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/protocol.h"

#include <err.h>
#include <inttypes.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>

struct tg_address tg_address(const char *base, const char *role, int64_t number)
{
	struct tg_address address = { .un.sun_family = AF_UNIX };
	char *name = address.un.sun_path + 1;
	const int room = sizeof(address.un.sun_path) - 1;
	const int length = number < 0 ? snprintf(name, room, "%s:%s", base, role) :
					snprintf(name, room, "%s:%s%" PRId64, base, role, number);

	/* ibsim counts the final NUL as part of the name. */
	address.size = offsetof(struct sockaddr_un, sun_path) + 1 + length + 1;
	return address;
}

int tg_bind(struct tg_address address)
{
	int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);

	if (fd < 0 || bind(fd, (struct sockaddr *)&address.un, address.size))
		err(EXIT_FAILURE, "cannot bind @%s", address.un.sun_path + 1);
	return fd;
}

bool tg_connect(int fd, struct tg_address address)
{
	return !connect(fd, (struct sockaddr *)&address.un, address.size);
}

struct tg_datagram tg_datagram_new(uint8_t mgmt_class, uint8_t method, uint16_t attribute,
				   uint32_t modifier)
{
	struct tg_datagram datagram = { .dlid = TG_PERMISSIVE_LID,
					.slid = TG_PERMISSIVE_LID,
					.length = htobe64(IBRMPP_MAD_SIZE),
					.mad.bytes = { 0 } };

	datagram.mad.header = (struct umad_hdr){ .base_version = UMAD_BASE_VERSION,
						 .mgmt_class = mgmt_class,
						 .class_version = 1,
						 .method = method,
						 .attr_id = htobe16(attribute),
						 .attr_mod = htobe32(modifier) };
	return datagram;
}
