/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The one thing to say first about a cable, from either of its rows. */
#ifndef TOOLS_PRINT_TROUBLE_H
#define TOOLS_PRINT_TROUBLE_H

#include "cable/record.h"

/* The worst first. */
enum tg_trouble {
	TG_TROUBLE_SWITCH_GONE,
	TG_TROUBLE_DISABLED,
	TG_TROUBLE_HELD,
	TG_TROUBLE_DOWN,
	TG_TROUBLE_MISWIRED,
	TG_TROUBLE_FLAPPING,
	TG_TROUBLE_ERRORS,
	TG_TROUBLE_DEGRADED,
	TG_TROUBLE_REBOOTING,
	TG_TROUBLE_NOISY,
	TG_TROUBLE_CHRONIC,
	TG_TROUBLE_RELAPSED,
	TG_TROUBLE_FAILED_CHECK,
	/* From here on the cable is not known to be bad. */
	TG_TROUBLE_FAILED_ORDER,
	TG_TROUBLE_PENDING,
	TG_TROUBLE_PROVING,
	TG_TROUBLE_JUST_DOWN,
	TG_TROUBLE_TRAINING,
	TG_TROUBLE_ACTIVE,
	TG_TROUBLE_DRAINED,
	TG_TROUBLE_HOST_OFF,
	TG_TROUBLE_FOUND_OFF,
	TG_NO_TROUBLE,
};

enum tg_trouble tg_row_trouble(const struct tg_record *row);

static inline bool tg_trouble_is_fault(enum tg_trouble trouble)
{
	return trouble <= TG_TROUBLE_FAILED_CHECK;
}

/* The trouble in a word; "quiet" for none. */
const char *tg_row_state(const struct tg_record *row);

/* The cause that this word stands for, or TG_CAUSES. */
enum tg_cause tg_row_cause(const struct tg_record *row);

/* When the trouble began, or 0. */
tg_time tg_row_since(const struct tg_record *row);

#endif
