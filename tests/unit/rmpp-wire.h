/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* RMPP's wire format, stated apart from the library's so that the tests do not share its faults. */
#ifndef TESTS_UNIT_RMPP_WIRE_H
#define TESTS_UNIT_RMPP_WIRE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "rmpp/ibrmpp.h"

enum {
	AT_CLASS = 1,
	AT_CLASS_VERSION = 2,
	AT_METHOD = 3,
	AT_TID_HIGH = 8,
	AT_TID = 12,
	AT_VERSION = 24,
	AT_TYPE = 25,
	AT_FLAGS = 26,
	AT_STATUS = 27,
	AT_SEGMENT = 28,
	AT_LENGTH = 32,
	AT_WINDOW = 32,
	RMPP_END = 36,
};

enum {
	DATA = 1,
	ACK,
	STOP,
	ABORT
};
enum {
	ACTIVE = 1,
	FIRST = 2,
	LAST = 4,
	FLAGS = 7
};
enum {
	SA = 0x03,
	DEVICE = 0x06,
	VENDOR = 0x30
};
enum {
	REQUEST = 0x12,
	RESPONSE_BIT = 0x80,
	RESPONSE = REQUEST | RESPONSE_BIT
};

static inline uint32_t get32(const void *mad, size_t at)
{
	const uint8_t *bytes = (const uint8_t *)mad + at;

	return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

static inline void put32(uint8_t *mad, size_t at, uint32_t value)
{
	for (int i = 0; i < 4; i++)
		mad[at + i] = value >> (24 - 8 * i);
}

/* 0 for a class without RMPP. */
static inline size_t header_of(uint8_t class)
{
	if (class == SA)
		return 56;
	if (class == DEVICE || class == 0x10 || class == 0x12)
		return 64;
	return class >= 0x30 && class <= 0x4f ? 40 : 0;
}

/* An active message. No byte of its data is zero, and no two segments are alike. */
static inline void fill_message(uint8_t *message, size_t length, uint8_t class, uint8_t method,
				uint32_t tid)
{
	for (size_t i = 0; i < length; i++)
		message[i] = 1 + (i + i / 251 + tid % 255) % 255;
	memset(message, 0, RMPP_END);
	message[0] = 1;
	message[AT_CLASS] = class;
	message[AT_CLASS_VERSION] = 2;
	message[AT_METHOD] = method;
	message[AT_FLAGS] = ACTIVE;
	put32(message, AT_TID, tid);
}

/* Equal but for the RMPP header and the TID's upper half, which change on the way. */
static inline bool same_message(const uint8_t *a, const uint8_t *b, size_t length)
{
	return !memcmp(a, b, AT_TID_HIGH) && !memcmp(a + AT_TID, b + AT_TID, AT_VERSION - AT_TID) &&
	       !memcmp(a + RMPP_END, b + RMPP_END, length - RMPP_END);
}

/* The ACK, STOP or ABORT that answers a MAD or message. */
static inline void fill_reply(uint8_t *mad, const uint8_t *to, uint8_t type, uint8_t status,
			      uint32_t segment, uint32_t window)
{
	memset(mad, 0, IBRMPP_MAD_SIZE);
	memcpy(mad, to, AT_VERSION);
	mad[AT_METHOD] ^= RESPONSE_BIT;
	mad[AT_VERSION] = 1;
	mad[AT_TYPE] = type;
	mad[AT_FLAGS] = ACTIVE;
	mad[AT_STATUS] = status;
	put32(mad, AT_SEGMENT, segment);
	put32(mad, AT_WINDOW, window);
}

#endif
