/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Between the ledger's clock and the one on the wall, which records go by. */
#ifndef RECORD_MOMENT_H
#define RECORD_MOMENT_H

#include "cable/cable.h"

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

static inline void tg_service_convert_times(struct tg_service *service, struct tg_moment moment,
					    tg_time (*convert)(tg_time time,
							       struct tg_moment moment))
{
	service->since = convert(service->since, moment);
	service->probation_until = convert(service->probation_until, moment);
	service->muted_until = convert(service->muted_until, moment);
	service->disable_note.time = convert(service->disable_note.time, moment);
	service->mute_note.time = convert(service->mute_note.time, moment);
	service->drain_note.time = convert(service->drain_note.time, moment);
}

#endif
