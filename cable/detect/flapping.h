/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Losses of link. One counts against its cable only once each switch at an end has shown that it
 * was not reset, and never if a port was disabled.
 */
#ifndef CABLE_DETECT_FLAPPING_H
#define CABLE_DETECT_FLAPPING_H

#include "cable/cabling.h"

/* What a switch's port has said. */
struct tg_port_reading {
	struct tg_port_id at;
	tg_time when; /* it was so then or later */
	uint8_t port_state; /* enum tg_phase */
	uint8_t sm_state; /* the same, as OpenSM had it before */
	bool disabled;
	bool set; /* it answers a Set */
	bool inspected; /* it is part of an inspection, and not of a sweep */
};

/* Whether a reading tells anything of a port whose cable has no health. */
bool tg_flaps_is_news(const struct tg_port_reading *reading);

/* `sighting` is of the reading's port. */
void tg_flaps_observe(struct tg_ledger *ledger, const struct tg_port_reading *reading,
		      const struct tg_port_snapshot *snapshot, tg_time now);

/* A link that nobody has made Active has gone and come back unseen. */
void tg_flaps_infer(struct tg_ledger *ledger, struct tg_health *health, uint64_t guid, tg_time now);

/* The link is not Active, and stays out of routing, as no sweep follows its change at that time. */
void tg_flaps_skip_sweep(struct tg_ledger *ledger, struct tg_health *health, tg_time change);

/* The switch had its LID at `when`. May raise an event, and returns whether to call it again. */
bool tg_flaps_confirm_no_reset(struct tg_ledger *ledger, uint64_t guid, tg_time when, tg_time now);

/* The switch has lost its LID. */
void tg_flaps_reset(struct tg_ledger *ledger, uint64_t guid, tg_time now);

/* A sweep has ended, so switches that were reset or away may be back. */
void tg_flaps_swept(struct tg_ledger *ledger, tg_time now);

#endif
