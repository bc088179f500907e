// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/pkeys.h"

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "sim/datagram.h"

#define FRESH_TIME 5 /* ms */
#define CONTROL_MAGIC 0xdeadbeef
#define GET_PKEYS 10

struct control {
	uint32_t magic, slot, type, length;
	uint16_t pkeys[TG_PKEYS];
};

static struct {
	struct sockaddr_un address;
	socklen_t address_size;
	unsigned int slot;
	_Atomic uint64_t read_at;
	_Atomic uint16_t pkeys[TG_PKEYS];
} table = { .pkeys = { TG_DEFAULT_PKEY } };

void tg_pkeys_init(const char *sockname, unsigned int slot)
{
	char *name = table.address.sun_path + 1;

	table.address.sun_family = AF_UNIX;
	snprintf(name, sizeof(table.address.sun_path) - 1, "%s:ctl", sockname);
	/* ibsim counts the final NUL as part of the name. */
	table.address_size = offsetof(struct sockaddr_un, sun_path) + 1 + strlen(name) + 1;
	table.slot = slot;
}

static bool ask(int fd, struct control *control)
{
	const struct sockaddr unnamed = { .sa_family = AF_UNIX };
	const struct timeval timeout = { .tv_sec = 1 };

	return !bind(fd, &unnamed, sizeof(unnamed.sa_family)) &&
	       !setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout)) &&
	       !setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof(timeout)) &&
	       sendto(fd, control, sizeof(*control), MSG_NOSIGNAL,
		      (struct sockaddr *)&table.address, table.address_size) > 0 &&
	       recv(fd, control, sizeof(*control), 0) == sizeof(*control) &&
	       control->type == GET_PKEYS;
}

/* With a socket for each question, no thread can take another's answer. */
void tg_pkeys_refresh(void)
{
	struct control control = { .magic = CONTROL_MAGIC, .slot = table.slot, .type = GET_PKEYS };
	int fd;

	if (tg_now() < table.read_at + FRESH_TIME)
		return;
	fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
	if (fd < 0)
		return;
	if (ask(fd, &control))
		for (int i = 0; i < TG_PKEYS; i++)
			table.pkeys[i] = be16toh(control.pkeys[i]);
	table.read_at = tg_now();
	close(fd);
}

uint16_t tg_pkey_at(unsigned int index)
{
	return index < TG_PKEYS ? table.pkeys[index] : 0;
}

/* Both must be in the partition, and one of them a full member. */
int tg_pkey_index(uint16_t pkey)
{
	for (int i = 0; i < TG_PKEYS && (pkey & ~TG_FULL_MEMBER); i++) {
		const uint16_t own = table.pkeys[i];

		if (!((own ^ pkey) & ~TG_FULL_MEMBER) && ((own | pkey) & TG_FULL_MEMBER))
			return i;
	}
	return -1;
}
