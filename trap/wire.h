/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Big-endian fields of 1 to 8 bytes, at any alignment. */
#ifndef TRAP_WIRE_H
#define TRAP_WIRE_H

#include <stdint.h>

static inline uint64_t tg_get_be(const uint8_t *field, unsigned int bytes)
{
	uint64_t value = 0;

	for (unsigned int i = 0; i < bytes; i++)
		value = value << 8 | field[i];
	return value;
}

static inline void tg_put_be(uint8_t *field, unsigned int bytes, uint64_t value)
{
	for (; bytes; value >>= 8)
		field[--bytes] = (uint8_t)value;
}

#endif
