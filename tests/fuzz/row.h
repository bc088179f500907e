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
	const struct tg_service *service = &row->service;

	require_good_end(&row->end);
	require_good_end(&row->peer);
	require(service->wanted <= TG_OFF && service->seen <= TG_UNKNOWN && service->side <= 1);
	require_clean(row->reason, sizeof(row->reason));
	require_clean(row->failure, sizeof(row->failure));
	require_clean(service->reason, sizeof(service->reason));
	require_clean(service->disable_note.text, sizeof(service->disable_note.text));
	require_clean(service->mute_note.text, sizeof(service->mute_note.text));
}

/* As far as JSON shows them, which has every field. */
static inline void require_same_row(const struct tg_record *a, const struct tg_record *b)
{
	json_auto_t *first = tg_record_json(a);
	json_auto_t *second = tg_record_json(b);

	require(json_equal(first, second));
}

#endif
