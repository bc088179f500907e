/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The layer's environment variables. */
#ifndef SIM_SETTINGS_H
#define SIM_SETTINGS_H

#include <stdbool.h>
#include <stdint.h>

struct tg_settings {
	double loss, duplicate, reorder; /* chances, from 0 to 1 */
	bool fault_smps;
	uint64_t seed;
	uint64_t ack_time; /* ms */
};

/* False, after a message, if a value is bad. */
bool tg_settings_read(struct tg_settings *settings);

void tg_complain(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
