/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * A released link gets no routes until it is Active with the expected peer, width and speed, and
 * has been clean for as long as the order asks. One that fails is drained.
 */
#ifndef CABLE_PROOF_H
#define CABLE_PROOF_H

#include "cable/tables.h"

/* Any release has the cable's full counters cleared. */
void tg_proof_clear_counters(struct tg_ledger *ledger, const struct tg_cable *cable);

/* For a record that is proving: passes it, fails it, or sets when it is due again. */
void tg_proof_follow(struct tg_ledger *ledger, struct tg_admin *admin, tg_time now);

#endif
