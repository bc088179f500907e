// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/bit-errors.h"

/* The limits are for this long, so a younger link may have as many errors as one of that age. */
#define MEASURING_TIME (125 * TG_MINUTE)
#define ROUNDING 1.001 /* a rate at its limit is not beyond it */

static struct tg_error_ratio judge(const char *name, double rate, tg_time age, double limit)
{
	const double share = (double)tg_earlier(age, MEASURING_TIME) / (double)MEASURING_TIME;

	return (struct tg_error_ratio){ rate * share > ROUNDING * limit ? name : NULL, rate,
					limit };
}

/* Below HDR the register has no symbol errors. */
struct tg_error_ratio tg_bit_errors_judge(const struct tg_bit_errors *errors,
					  struct tg_training link, double max_ber)
{
	const struct tg_error_ratio effective =
		judge("an effective", errors->effective_rate, errors->age,
		      tg_errors_most_ber(TG_ERRORS_UNCORRECTABLE, link, max_ber));

	if (effective.name || !tg_training_is_hdr(link))
		return effective;
	return judge("a symbol", errors->symbol_rate, errors->age,
		     tg_errors_most_ber(TG_ERRORS_SYMBOL, link, max_ber));
}

static double rate_of(uint32_t errors, double bits)
{
	return errors >= tg_errors_margin(TG_ERRORS_SYMBOL) && bits > 0 ? errors / bits : 0;
}

/* A clearing need not show in the age. A mark's counts wrap, so a huge rise is taken for a fall. */
static bool was_cleared(const struct tg_bit_error_mark *before, const struct tg_bit_error_mark *now)
{
	return now->seconds < before->seconds ||
	       now->symbol_errors - before->symbol_errors > INT32_MAX ||
	       now->effective_errors - before->effective_errors > INT32_MAX;
}

struct tg_error_ratio tg_bit_errors_follow(struct tg_bit_error_mark *mark,
					   const struct tg_bit_errors *errors,
					   struct tg_training link, double max_ber)
{
	const struct tg_bit_error_mark before = *mark;
	const struct tg_error_ratio whole = tg_bit_errors_judge(errors, link, max_ber);
	struct tg_bit_errors recent;
	double bits;

	*mark = (struct tg_bit_error_mark){ MAX(errors->age / TG_SEC, 1), errors->symbol_errors,
					    tg_training_is_hdr(link) ? errors->effective_errors :
								       errors->symbol_errors };
	if (!before.seconds || was_cleared(&before, mark))
		return whole;
	if (mark->symbol_errors == before.symbol_errors &&
	    mark->effective_errors == before.effective_errors)
		return (struct tg_error_ratio){ 0 };
	/* A year without errors must not hide those of the last minutes. */
	bits = tg_training_bits(link) * (mark->seconds - before.seconds);
	recent = (struct tg_bit_errors){
		.age = (mark->seconds - before.seconds) * TG_SEC,
		.effective_rate = rate_of(mark->effective_errors - before.effective_errors, bits),
		.symbol_rate = rate_of(mark->symbol_errors - before.symbol_errors, bits)
	};
	return whole.name ? whole : tg_bit_errors_judge(&recent, link, max_ber);
}
