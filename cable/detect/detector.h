/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a file in this folder defines for its cause. Any of the functions may be NULL. */
#ifndef CABLE_DETECT_DETECTOR_H
#define CABLE_DETECT_DETECTOR_H

#include "cable/tables.h"

struct tg_detector {
	/* Each raises or ends the cause through cable/health.h. */
	void (*observe_port)(struct tg_ledger *ledger, const struct tg_port_reading *reading,
			     const struct tg_port_snapshot *snapshot, tg_time now);
	/* For a cause that follows from the inventory: a cable that may have it, and one that has.
	 */
	void (*inspect)(struct tg_ledger *ledger, struct tg_known_cable *known, tg_time now);
	void (*review)(struct tg_ledger *ledger, struct tg_health *health, tg_time now);

	/* The clean time that first ends the cause. Without one, only an observation does. */
	tg_time (*clean_time)(const struct tg_ledger *ledger, const struct tg_health *health);
	bool needs_reading; /* that time is not enough; the detector ends the cause itself */
	bool blames_switch; /* many cables that get it together make their switch suspect */
	bool spares_hosts; /* the policy never disables a host's link for it */
};

#define TG_DECLARE_DETECTOR(id, name, ...) extern const struct tg_detector tg_detect_##name;

extern const struct tg_detector tg_detect_traps;
TG_CAUSE_TABLE(TG_DECLARE_DETECTOR)

extern const struct tg_detector *const tg_detectors[TG_CAUSES];

#endif
