/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* How many errors on the wire a sound link may count. */
#ifndef TRAP_ERROR_RATE_H
#define TRAP_ERROR_RATE_H

#include <glib.h>

#include "trap/time.h"
#include "trap/training.h"

enum tg_error_kind {
	TG_ERRORS_SYMBOL,
	TG_ERRORS_RECOVERY,
	TG_ERRORS_RECEIVE,
	TG_ERRORS_UNCORRECTABLE, /* blocks, on a link with RS-FEC */
	TG_ERROR_KINDS,
};

/* Its key in JSON and in the history; NULL beyond the last. */
static inline const char *tg_error_kind_name(unsigned int kind)
{
	static const char *const names[TG_ERROR_KINDS + 1] = { "symbol", "recovery", "receive",
							       "uncorrectable" };

	return names[kind < TG_ERROR_KINDS ? kind : TG_ERROR_KINDS];
}

/* NVIDIA's limits for NDR, and the specification's before it. `max_ber` is 0 unless it is set. */
static inline double tg_errors_most_ber(enum tg_error_kind kind, struct tg_training link,
					double max_ber)
{
	if (kind == TG_ERRORS_SYMBOL)
		return max_ber > 0 ? max_ber : tg_training_is_ndr(link) ? 1e-14 : 1e-12;
	return MAX(max_ber, link.fec == TG_FEC_KP4 ? 1e-14 : 1e-11);
}

/* In that time, on that link. An uncorrectable block counts as one bit. */
static inline double tg_errors_allowed(enum tg_error_kind kind, struct tg_training link,
				       double max_ber, tg_time span)
{
	const double bits = tg_training_bits(link) * tg_errors_most_ber(kind, link, max_ber);
	const double per_second[TG_ERROR_KINDS] = { bits, 6.0 / 3600, 10.0 / 60, bits };

	return per_second[kind] * (double)span / (double)TG_SEC;
}

/* It takes this many beyond that to be sure that they are no strays. */
static inline unsigned int tg_errors_margin(enum tg_error_kind kind)
{
	return kind == TG_ERRORS_RECOVERY ? 3 : 10;
}

#endif
