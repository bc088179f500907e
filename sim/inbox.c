// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/inbox.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/queue.h>
#include <unistd.h>

#include "sim/datagram.h"
#include "sim/pkeys.h"
#include "sim/settings.h"

#define MAX_MESSAGES 65536
#define MAX_BYTES (256 << 20)

struct letter {
	STAILQ_ENTRY(letter) link;
	uint32_t agent_id, status, qpn;
	uint16_t lid, pkey;
	void *message;
	size_t length;
};

struct tg_inbox {
	LIST_ENTRY(tg_inbox) link;
	STAILQ_HEAD(, letter) letters;
	size_t count, bytes;
	int fd; /* readable while there are letters */
	bool overflowed;
};

static LIST_HEAD(, tg_inbox) inboxes;

int tg_inbox_open(void)
{
	struct tg_inbox *inbox = calloc(1, sizeof(*inbox));
	int fd;

	if (!inbox)
		return -ENOMEM;
	fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (fd < 0) {
		fd = -errno;
		free(inbox);
		return fd;
	}
	inbox->fd = fd;
	STAILQ_INIT(&inbox->letters);
	LIST_INSERT_HEAD(&inboxes, inbox, link);
	return fd;
}

struct tg_inbox *tg_inbox_find(int fd)
{
	struct tg_inbox *inbox = LIST_FIRST(&inboxes);

	while (inbox && inbox->fd != fd)
		inbox = LIST_NEXT(inbox, link);
	return inbox;
}

static void drop_first(struct tg_inbox *inbox)
{
	struct letter *letter = STAILQ_FIRST(&inbox->letters);
	eventfd_t ignored;

	STAILQ_REMOVE_HEAD(&inbox->letters, link);
	inbox->bytes -= letter->length;
	if (--inbox->count == 0)
		eventfd_read(inbox->fd, &ignored);
	free(letter->message);
	free(letter);
}

void tg_inbox_close(struct tg_inbox *inbox)
{
	while (!STAILQ_EMPTY(&inbox->letters))
		drop_first(inbox);
	LIST_REMOVE(inbox, link);
	close(inbox->fd);
	free(inbox);
}

void tg_inbox_put(struct tg_inbox *inbox, uint32_t agent_id, int status,
		  const struct ibrmpp_address *peer, void *message, size_t length)
{
	bool fits = inbox->count < MAX_MESSAGES && inbox->bytes + length <= MAX_BYTES;
	struct letter *letter = fits ? malloc(sizeof(*letter)) : NULL;

	if (!letter) {
		if (!inbox->overflowed)
			tg_complain("dropping MADs: %zu are waiting to be read", inbox->count);
		inbox->overflowed = true;
		free(message);
		return;
	}
	*letter = (struct letter){
		.agent_id = agent_id,
		.status = status,
		.qpn = peer->qpn,
		.lid = peer->lid,
		.pkey = tg_address_pkey(peer),
		.message = message,
		.length = length,
	};
	STAILQ_INSERT_TAIL(&inbox->letters, letter, link);
	inbox->bytes += length;
	if (inbox->count++ == 0)
		eventfd_write(inbox->fd, 1);
}

/* Negative for a request from a partition that the port is not in. SMPs belong to none. */
static int pkey_index_of(const struct letter *letter)
{
	const struct umad_hdr *header = letter->message;
	const int index = tg_is_smp_class(header->mgmt_class) ? 0 : tg_pkey_index(letter->pkey);

	return index < 0 && (letter->status || tg_is_response(header)) ? 0 : index;
}

bool tg_inbox_needs_pkeys(const struct tg_inbox *inbox)
{
	const struct letter *letter = STAILQ_FIRST(&inbox->letters);

	return letter && !tg_is_smp_class(((const struct umad_hdr *)letter->message)->mgmt_class);
}

int tg_inbox_take(struct tg_inbox *inbox, struct ib_user_mad *umad, int *length)
{
	const struct letter *letter;
	size_t room = *length;
	int index;

	while ((letter = STAILQ_FIRST(&inbox->letters)) && (index = pkey_index_of(letter)) < 0)
		drop_first(inbox);
	if (!letter)
		return -EAGAIN;
	if (room < letter->length && room < IBRMPP_MAD_SIZE)
		return -EINVAL;

	*umad = (struct ib_user_mad){
		.agent_id = letter->agent_id,
		.status = letter->status,
		.length = sizeof(*umad) + letter->length,
		.addr = { .qpn = htobe32(letter->qpn),
			  .lid = htobe16(letter->lid),
			  .pkey_index = index },
	};
	*length = letter->length;
	if (room < letter->length) {
		memcpy(umad->data, letter->message, IBRMPP_MAD_SIZE);
		return -ENOSPC;
	}
	memcpy(umad->data, letter->message, letter->length);
	drop_first(inbox);
	return umad->agent_id;
}
