/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* ibsim's sockets, its control messages, and the fields of a datagram that we read. */
#ifndef SIM_STRICT_PROTOCOL_H
#define SIM_STRICT_PROTOCOL_H

#include <infiniband/mad.h>
#include <stdbool.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "sim/datagram.h"

#define TG_SLOTS 10
#define TG_NAME_SIZE 32
#define TG_CONTROL_MAGIC 0xdeadbeef
#define TG_PERMISSIVE_LID 0xffff

enum tg_control_type {
	TG_CONTROL_ERROR = 0,
	TG_CONTROL_CONNECT = 1,
	TG_CONTROL_DISCONNECT = 2,
	TG_CONTROL_SET_ISSM = 9,
};

struct tg_control {
	uint32_t magic, slot, type, length;
	union {
		struct {
			uint32_t id; /* names the client's socket; in the reply, its slot */
			uint32_t qp, is_sm;
			char node[TG_NAME_SIZE];
		} connect;
		uint32_t is_sm;
		uint8_t bytes[64];
	};
};

struct tg_address {
	struct sockaddr_un un;
	socklen_t size;
};

/* The abstract name "BASE:ROLE", followed by `number` unless that is negative. */
struct tg_address tg_address(const char *base, const char *role, int64_t number);
/* A datagram socket. Exits if the name is taken. */
int tg_bind(struct tg_address address);
bool tg_connect(int fd, struct tg_address address);

/* An SMP or a performance MAD to the sender's own node. */
struct tg_datagram tg_datagram_new(uint8_t mgmt_class, uint8_t method, uint16_t attribute,
				   uint32_t modifier);

/* The attribute of an SMP or a performance MAD. */
static inline uint8_t *tg_data(struct tg_datagram *datagram)
{
	return datagram->mad.bytes + IB_SMP_DATA_OFFS;
}

static inline uint16_t tg_attribute(const struct tg_datagram *datagram)
{
	return be16toh(datagram->mad.header.attr_id);
}

static inline uint32_t tg_modifier(const struct tg_datagram *datagram)
{
	return be32toh(datagram->mad.header.attr_mod);
}

/* Without the top 16 bits, where ibsim writes the slot of a request's sender. */
static inline uint64_t tg_tid(const struct tg_datagram *datagram)
{
	return be64toh(datagram->mad.header.tid) << 16 >> 16;
}

/* Of the client to which a response goes. */
static inline unsigned int tg_asker_slot(const struct tg_datagram *response)
{
	return be64toh(response->mad.header.tid) >> 48;
}

static inline bool tg_is_smp(const struct tg_datagram *datagram, uint8_t method)
{
	return tg_is_smp_class(datagram->mad.header.mgmt_class) &&
	       datagram->mad.header.method == method;
}

/* Without the direction bit of a directed route. */
static inline uint16_t tg_status(const struct tg_datagram *datagram)
{
	return be16toh(datagram->mad.header.status) & 0x7fff;
}

#endif
