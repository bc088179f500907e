/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Judges a port's own bit error rates by the published limits. */
#ifndef TRAP_BIT_ERRORS_H
#define TRAP_BIT_ERRORS_H

#include "trap/error-rate.h"
#include "trap/registers.h"

/* One of the two rates, beside its limit. */
struct tg_error_ratio {
	const char *name; /* NULL unless the rate is too high */
	double rate, limit;
};

/* Over the whole time since the counters were cleared. */
struct tg_error_ratio tg_bit_errors_judge(const struct tg_bit_errors *errors,
					  struct tg_training link, double max_ber);

/* What is kept of a reading, to judge the next by what is new. Zeroed at first. */
struct tg_bit_error_mark {
	uint32_t seconds, symbol_errors, effective_errors;
};

/* A first reading is judged as above, and a later one only if it has new errors. Moves the mark. */
struct tg_error_ratio tg_bit_errors_follow(struct tg_bit_error_mark *mark,
					   const struct tg_bit_errors *errors,
					   struct tg_training link, double max_ber);

#endif
