/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Between the ledger's clock and the one on the wall, which records go by. */
#ifndef CABLE_MOMENT_H
#define CABLE_MOMENT_H

#include "cable/record.h"

/* The ledger's clock at this moment, and how far it is ahead of the one on the wall. */
struct tg_moment {
	tg_time now;
	tg_time lead;
};

static inline tg_time tg_to_wall(tg_time time, struct tg_moment moment)
{
	return time == TG_NEVER ? 0 : tg_since(time, moment.lead);
}

static inline tg_time tg_from_wall(tg_time wall, struct tg_moment moment)
{
	return wall ? tg_after(wall, moment.lead) : 0;
}

static inline void tg_admin_convert_times(struct tg_admin_record *stored, struct tg_moment moment,
					  tg_time (*convert)(tg_time time, struct tg_moment moment))
{
	stored->since = convert(stored->since, moment);
	stored->probation_until = convert(stored->probation_until, moment);
	stored->muted_until = convert(stored->muted_until, moment);
	stored->disable_note.time = convert(stored->disable_note.time, moment);
	stored->mute_note.time = convert(stored->mute_note.time, moment);
	stored->drain_note.time = convert(stored->drain_note.time, moment);
}

#endif
