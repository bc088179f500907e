/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Losses of link. One counts against its cable only once each switch at an end has shown that it
 * was not reset, and never if a port was disabled.
 */
#ifndef CABLE_DETECT_FLAPPING_H
#define CABLE_DETECT_FLAPPING_H

#include "cable/tables.h"

/* The port leads to the peer that the cable has, so an event may say that their link is up. */
void tg_flaps_confirm_peer(struct tg_ledger *ledger, struct tg_health *health, tg_time now);

/* A link that nobody has made Active has gone and come back unseen. */
void tg_flaps_infer(struct tg_ledger *ledger, struct tg_health *health, uint64_t guid, tg_time now);

/* The link is not Active, and stays out of routing, as no sweep follows its change at that time. */
void tg_flaps_skip_sweep(struct tg_ledger *ledger, struct tg_health *health, tg_time change);

/* The switch had its LID at `when`, so the losses before then count. */
void tg_flaps_confirm_no_reset(struct tg_ledger *ledger, uint64_t guid, tg_time when, tg_time now);

/* The switch has lost its LID. */
void tg_flaps_reset(struct tg_ledger *ledger, uint64_t guid, tg_time now);

/* Its host has lost its LID, so no loss since it was last Active counts. False if there was none.
 */
bool tg_flaps_forgive_reboot(struct tg_ledger *ledger, struct tg_health *health, tg_time now);

/* A sweep has ended, so switches that were reset or away may be back. */
void tg_flaps_swept(struct tg_ledger *ledger, tg_time now);

/* After losses have been added to the health. */
void tg_flaps_judge(struct tg_ledger *ledger, struct tg_health *health, tg_time now);

#endif
