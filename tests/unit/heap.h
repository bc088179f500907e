/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The bytes that malloc() has given out. */
#ifndef TESTS_UNIT_HEAP_H
#define TESTS_UNIT_HEAP_H

#include <malloc.h>

static inline size_t heap_in_use(void)
{
#if __GLIBC_PREREQ(2, 33)
	return mallinfo2().uordblks + mallinfo2().hblkhd;
#else
	return (size_t)mallinfo().uordblks + mallinfo().hblkhd;
#endif
}

#endif
