/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What holds for a port's row, whether it came from a file or across the fabric. */
#ifndef TESTS_FUZZ_ROW_H
#define TESTS_FUZZ_ROW_H

#include <math.h>

#include "record/json.h"
#include "tests/fuzz/text.h"

static inline void require_good_end(const struct tg_end_record *end)
{
	require(end->state < TG_STATES && end->port.lmc <= 7 && end->port.type <= TG_NODE_SWITCH);
	require(isfinite(end->rate) && end->rate >= 0);
	require_clean(end->port.name, sizeof(end->port.name));
}

static inline void require_good_row(const struct tg_record *row)
{
	const struct tg_admin_record *admin = &row->admin;

	require_good_end(&row->end);
	require_good_end(&row->peer);
	require(row->wanted <= TG_OFF && row->seen <= TG_UNKNOWN && admin->side <= 1);
	require_clean(row->reason, sizeof(row->reason));
	require_clean(row->failure, sizeof(row->failure));
	require_clean(admin->reason, sizeof(admin->reason));
	require_clean(admin->disable_note.text, sizeof(admin->disable_note.text));
	require_clean(admin->mute_note.text, sizeof(admin->mute_note.text));
}

/* As far as JSON shows them, which has every field. */
static inline void require_same_row(const struct tg_record *a, const struct tg_record *b)
{
	json_auto_t *first = tg_record_json(a);
	json_auto_t *second = tg_record_json(b);

	require(json_equal(first, second));
}

#endif
