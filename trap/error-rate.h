/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* How many errors on the wire a sound link may count. */
#ifndef TRAP_ERROR_RATE_H
#define TRAP_ERROR_RATE_H

#include "trap/time.h"

enum tg_error_kind {
	TG_ERRORS_SYMBOL,
	TG_ERRORS_RECOVERY,
	TG_ERRORS_RECEIVE,
	TG_ERROR_KINDS,
};

/* Its key in JSON and in the history; NULL beyond the last. */
static inline const char *tg_error_kind_name(unsigned int kind)
{
	static const char *const names[TG_ERROR_KINDS + 1] = { "symbol", "recovery", "receive" };

	return names[kind < TG_ERROR_KINDS ? kind : TG_ERROR_KINDS];
}

/* In that time, on a link of `bits` a second. */
static inline double tg_errors_allowed(enum tg_error_kind kind, double bits, double max_ber,
				       tg_time span)
{
	const double per_second[TG_ERROR_KINDS] = { bits * max_ber, 6.0 / 3600, 10.0 / 60 };

	return per_second[kind] * (double)span / (double)TG_SEC;
}

/* It takes this many beyond that to be sure that they are no strays. */
static inline unsigned int tg_errors_margin(enum tg_error_kind kind)
{
	return kind == TG_ERRORS_RECOVERY ? 3 : 10;
}

#endif
