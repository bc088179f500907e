// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/wire.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

#include "sim/faults.h"
#include "sim/pkeys.h"
#include "sim/unserved.h"

/* Senders stop at a busy wire, so little gathers here but refusals of stray requests. */
#define BACKLOG 256
#define BATCH 32
#define PERMISSIVE_LID 0xffff

static struct {
	int fd;
	struct tg_faults in, out;
	struct tg_datagram backlog[BACKLOG];
	unsigned int first, count;
} wire;

void tg_wire_flush(void)
{
	while (wire.count) {
		const struct tg_datagram *next = &wire.backlog[wire.first];

		/* Any other error means that ibsim has gone, and the packet is lost. */
		if (send(wire.fd, next, sizeof(*next), MSG_DONTWAIT | MSG_NOSIGNAL) < 0 &&
		    errno == EAGAIN)
			return;
		wire.first = (wire.first + 1) % BACKLOG;
		wire.count--;
	}
}

static void transmit(const struct tg_datagram *datagram, uint64_t now)
{
	(void)now;
	if (wire.count == BACKLOG)
		return;
	memcpy(&wire.backlog[(wire.first + wire.count) % BACKLOG], datagram, sizeof(*datagram));
	if (++wire.count == 1)
		tg_wire_flush();
}

void tg_wire_init(int fd, const struct tg_settings *settings,
		  void (*receive)(const struct tg_datagram *datagram, uint64_t now))
{
	wire.fd = fd;
	tg_faults_init(&wire.in, settings, 0, receive);
	tg_faults_init(&wire.out, settings, 1, transmit);
}

void tg_wire_send(const struct ibrmpp_address *to, const void *mad, uint64_t now)
{
	struct tg_datagram datagram;

	memset(&datagram, 0, offsetof(struct tg_datagram, mad));
	memcpy(&datagram.mad, mad, sizeof(datagram.mad));
	datagram.dlid = htobe16(to->lid);
	datagram.slid = to->lid == PERMISSIVE_LID ? PERMISSIVE_LID : 0;
	datagram.dqp = htobe32(to->qpn);
	datagram.sqp = htobe32(!tg_is_smp_class(datagram.mad.header.mgmt_class));
	datagram.pkey = htobe16(tg_address_pkey(to));
	datagram.pkey_complement = ~datagram.pkey;
	datagram.length = htobe64(sizeof(datagram.mad));
	tg_faults_pass(&wire.out, &datagram, now);
}

bool tg_wire_is_busy(void)
{
	return wire.count;
}

/* A fabric does not return what it cannot deliver: the sender retries and times out. */
static void arrive(struct tg_datagram *datagram, uint64_t now)
{
	struct tg_datagram question;

	if (!datagram->status) {
		tg_unserved_translate(datagram);
		tg_faults_pass(&wire.in, datagram, now);
	} else if (tg_unserved_ask(datagram, &question)) {
		transmit(&question, now);
	}
}

bool tg_wire_read(uint64_t now)
{
	struct tg_datagram datagrams[BATCH];
	struct mmsghdr messages[BATCH];
	struct iovec parts[BATCH];
	int count;

	for (int i = 0; i < BATCH; i++) {
		parts[i] = (struct iovec){ &datagrams[i], sizeof(datagrams[i]) };
		messages[i].msg_hdr = (struct msghdr){ .msg_iov = &parts[i], .msg_iovlen = 1 };
	}
	count = recvmmsg(wire.fd, messages, BATCH, MSG_DONTWAIT, NULL);
	for (int i = 0; i < count; i++)
		if (messages[i].msg_len == sizeof(datagrams[i]))
			arrive(&datagrams[i], now);
	return count == BATCH;
}

uint64_t tg_wire_deadline(void)
{
	return wire.in.deadline < wire.out.deadline ? wire.in.deadline : wire.out.deadline;
}

void tg_wire_expire(uint64_t now)
{
	if (wire.in.deadline <= now)
		tg_faults_release(&wire.in, now);
	if (wire.out.deadline <= now)
		tg_faults_release(&wire.out, now);
}

void tg_wire_release(uint64_t now)
{
	tg_faults_release(&wire.out, now);
}
