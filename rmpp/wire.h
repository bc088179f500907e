/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The MAD and RMPP headers. */
#ifndef RMPP_WIRE_H
#define RMPP_WIRE_H

#include <endian.h>
#include <stdbool.h>
#include <string.h>

#include "rmpp/ibrmpp.h"

enum {
	AT_CLASS = 1,
	AT_CLASS_VERSION = 2,
	AT_METHOD = 3,
	AT_TID = 8,
	AT_TID_LOW = 12,
	AT_MODIFIER_LOW = 23,
	MAD_HEADER_SIZE = 24,
	AT_VERSION = 24,
	AT_TYPE = 25,
	AT_FLAGS = 26,
	AT_STATUS = 27,
	AT_SEGMENT = 28,
	AT_LENGTH = 32,
	AT_WINDOW = 32,
	RMPP_HEADER_END = 36,
};

enum {
	VENDOR_HEADER_SIZE = 40,
	SA_HEADER_SIZE = 56,
	DEVICE_HEADER_SIZE = 64
};
enum {
	TYPE_DATA = 1,
	TYPE_ACK,
	TYPE_STOP,
	TYPE_ABORT
};
enum {
	FLAG_ACTIVE = 1,
	FLAG_FIRST = 2,
	FLAG_LAST = 4,
	FLAG_MASK = 7
};

enum {
	CLASS_SM = 0x01,
	CLASS_SA = 0x03,
	CLASS_BASEBOARD = 0x05,
	CLASS_DEVICE_MANAGEMENT = 0x06,
	CLASS_DEVICE_ADMINISTRATION = 0x10,
	CLASS_BOOT = 0x12,
	CLASS_VENDOR_FIRST = 0x30,
	CLASS_VENDOR_LAST = 0x4f,
	CLASS_SM_DIRECTED = 0x81,
};

#define RMPP_VERSION 1
#define METHOD_TRAP_REPRESS 0x07
#define METHOD_RESPONSE 0x80

/* PayloadLength counts the class header too, in every segment. */
#define PAYLOAD_SIZE (IBRMPP_MAD_SIZE - RMPP_HEADER_END)
#define MAX_SEGMENTS (UINT32_MAX / PAYLOAD_SIZE)

static inline uint32_t get32(const uint8_t *field)
{
	uint32_t value;

	memcpy(&value, field, sizeof(value));
	return be32toh(value);
}

static inline void put32(uint8_t *field, uint32_t value)
{
	value = htobe32(value);
	memcpy(field, &value, sizeof(value));
}

/* The first word of the RMPP header. */
static inline uint32_t rmpp_word(uint32_t type, uint32_t flags, uint32_t status)
{
	return RMPP_VERSION << 24 | type << 16 | flags << 8 | status;
}

/* 0 for a class without RMPP. */
static inline unsigned int header_size(uint8_t mgmt_class)
{
	if (mgmt_class == CLASS_SA)
		return SA_HEADER_SIZE;
	if (mgmt_class >= CLASS_VENDOR_FIRST && mgmt_class <= CLASS_VENDOR_LAST)
		return VENDOR_HEADER_SIZE;
	if (mgmt_class == CLASS_DEVICE_MANAGEMENT || mgmt_class == CLASS_DEVICE_ADMINISTRATION ||
	    mgmt_class == CLASS_BOOT)
		return DEVICE_HEADER_SIZE;
	return 0;
}

static inline bool is_response(const uint8_t *mad)
{
	return mad[AT_METHOD] & METHOD_RESPONSE || mad[AT_METHOD] == METHOD_TRAP_REPRESS ||
	       (mad[AT_CLASS] == CLASS_BASEBOARD && mad[AT_MODIFIER_LOW] & 1);
}

#endif
