/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What every fuzz target shares. */
#ifndef TESTS_FUZZ_INPUT_H
#define TESTS_FUZZ_INPUT_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define require(condition)                                                              \
	do {                                                                            \
		if (!(condition)) {                                                     \
			fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, #condition); \
			abort();                                                        \
		}                                                                       \
	} while (0)

struct input {
	const uint8_t *data;
	size_t size;
};

/* 0 once the input is used up. */
static inline uint8_t next_byte(struct input *input)
{
	if (!input->size)
		return 0;
	input->size--;
	return *input->data++;
}

/* Mostly small, so that numbers meet; 255 is followed by any 32 bits. */
static inline uint32_t next_number(struct input *input)
{
	uint32_t number = next_byte(input);

	if (number < 128)
		return number % 8;
	if (number < UINT8_MAX)
		return number - 128;
	for (int i = 0; i < 4; i++)
		number = number << 8 | next_byte(input);
	return number;
}

#endif
