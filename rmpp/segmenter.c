// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <errno.h>

#include "rmpp/wire.h"

int ibrmpp_header_size(uint8_t mgmt_class)
{
	return header_size(mgmt_class) ? (int)header_size(mgmt_class) : -EPROTONOSUPPORT;
}

int ibrmpp_is_active(const void *mad, size_t length)
{
	const uint8_t *bytes = mad;

	return length > AT_FLAGS && header_size(bytes[AT_CLASS]) && bytes[AT_FLAGS] & FLAG_ACTIVE;
}

int ibrmpp_segment_count(const void *message, size_t length)
{
	size_t header, room;

	if (length < MAD_HEADER_SIZE)
		return -EINVAL;
	header = header_size(((const uint8_t *)message)[AT_CLASS]);
	if (!header)
		return -EPROTONOSUPPORT;
	if (length < header)
		return -EINVAL;

	room = IBRMPP_MAD_SIZE - header;
	if (length - header > MAX_SEGMENTS * room)
		return -EMSGSIZE;
	return length == header ? 1 : (int)((length - header - 1) / room + 1);
}

/* The first segment, the last, or a mistake. */
__attribute__((noinline)) static int edge_segment(uint8_t *mad, const uint8_t *message,
						  size_t length, uint32_t number)
{
	const int count = ibrmpp_segment_count(message, length);
	uint32_t flags = FLAG_ACTIVE, header, room, pad, bytes;

	if (count < 0)
		return count;
	if (number < 1 || number > (uint32_t)count)
		return -ERANGE;

	header = header_size(message[AT_CLASS]);
	room = IBRMPP_MAD_SIZE - header;
	pad = (size_t)count * room - (length - header);
	flags |= (number == 1 ? FLAG_FIRST : 0) | (number == (uint32_t)count ? FLAG_LAST : 0);
	bytes = flags & FLAG_LAST ? room - pad : room;

	memcpy(mad, message, header);
	memcpy(mad + header, message + header + (size_t)(number - 1) * room, bytes);
	memset(mad + header + bytes, 0, room - bytes);
	put32(mad + AT_VERSION, rmpp_word(TYPE_DATA, flags, 0));
	put32(mad + AT_SEGMENT, number);
	put32(mad + AT_LENGTH, (flags & FLAG_FIRST ? (uint32_t)count : 1) * PAYLOAD_SIZE - pad);
	return (int)bytes;
}

/* Inlined for each size of header, so that the copies have constant sizes. */
__attribute__((always_inline)) static inline int
segment(uint8_t *mad, const uint8_t *message, size_t length, uint32_t number, const size_t header)
{
	const size_t room = IBRMPP_MAD_SIZE - header;
	const uint64_t end = header + (uint64_t)number * room;

	if (number <= 1 || end >= length || length - header > MAX_SEGMENTS * room)
		return edge_segment(mad, message, length, number);

	memcpy(mad, message, MAD_HEADER_SIZE);
	put32(mad + AT_VERSION, rmpp_word(TYPE_DATA, FLAG_ACTIVE, 0));
	put32(mad + AT_SEGMENT, number);
	put32(mad + AT_LENGTH, 0);
	memcpy(mad + RMPP_HEADER_END, message + RMPP_HEADER_END, header - RMPP_HEADER_END);
	memcpy(mad + header, message + end - room, room);
	return (int)room;
}

int ibrmpp_segment(void *mad, const void *message, size_t length, uint32_t number)
{
	switch (length < MAD_HEADER_SIZE ? 0 : header_size(((const uint8_t *)message)[AT_CLASS])) {
	case SA_HEADER_SIZE:
		return segment(mad, message, length, number, SA_HEADER_SIZE);
	case VENDOR_HEADER_SIZE:
		return segment(mad, message, length, number, VENDOR_HEADER_SIZE);
	case DEVICE_HEADER_SIZE:
		return segment(mad, message, length, number, DEVICE_HEADER_SIZE);
	default:
		return edge_segment(mad, message, length, number);
	}
}
