// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A peer sends segments in any order, with any flags and lengths. */
#include "tests/fuzz/rmpp-driver.h"

static void move(struct driver *driver, uint8_t bits)
{
	struct exchange exchange = next_exchange(&driver->input);
	uint32_t number = next_number(&driver->input), amount = next_number(&driver->input);
	uint32_t last_length = bits & 32 ? amount : 220 - amount;
	uint8_t first = number == 1 ? FIRST : 0;

	switch (bits % 4) {
	case 0:
		feed_data(driver, &exchange, 1, ACTIVE | FIRST,
			  number ? number * 220 + last_length : 0);
		break;
	case 1:
		for (uint32_t i = 0; i <= amount % 70; i++)
			feed_data(driver, &exchange, number + i, ACTIVE, 0);
		break;
	case 2:
		feed_data(driver, &exchange, number, ACTIVE | LAST | first, last_length);
		break;
	default:
		feed_data(driver, &exchange, number, bits >> 2, amount);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	return drive(data, size, move);
}
