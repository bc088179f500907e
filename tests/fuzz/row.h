/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What holds for a port's row, whether it came from a file or across the fabric. */
#ifndef TESTS_FUZZ_ROW_H
#define TESTS_FUZZ_ROW_H

#include <math.h>

#include "service/backend.h"
#include "tests/fuzz/text.h"

static inline void require_good_row(const struct tg_row *row)
{
	require(row->state < TG_SHOWN_STATES && row->peer_state < TG_SHOWN_STATES);
	require(row->cable.end.lmc <= 7 && row->cable.peer.lmc <= 7);
	require(isfinite(row->rate) && row->rate >= 0);
	require_clean(row->cable.end.name, sizeof(row->cable.end.name));
	require_clean(row->cable.peer.name, sizeof(row->cable.peer.name));
	require_clean(row->reason, sizeof(row->reason));
}

static inline void require_same_end(const struct tg_end *a, const struct tg_end *b)
{
	require(a->guid == b->guid && a->node_guid == b->node_guid && a->lid == b->lid);
	require(a->lmc == b->lmc && a->port == b->port && !strcmp(a->name, b->name));
}

static inline void require_same_row(const struct tg_row *a, const struct tg_row *b)
{
	require_same_end(&a->cable.end, &b->cable.end);
	require_same_end(&a->cable.peer, &b->cable.peer);
	require(a->state == b->state && a->peer_state == b->peer_state);
	require(!strcmp(a->reason, b->reason) && a->rate == b->rate && a->run == b->run);
	require(a->chronic == b->chronic && a->routed_around == b->routed_around);
	require(a->first == b->first && a->last == b->last && a->since == b->since);
	require(a->muted_until == b->muted_until && a->release_at == b->release_at);
	for (int kind = 0; kind < TG_TRAP_KINDS; kind++) {
		require(a->traps[kind] == b->traps[kind] && a->sent[kind] == b->sent[kind]);
		require(a->reported[kind] == b->reported[kind]);
		require(a->peer_traps[kind] == b->peer_traps[kind]);
	}
}

#endif
