// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/route/tables.h"

#include <stdlib.h>

#define STRIPE 64 /* switches at a time, whose entries for a LID share a cache line */

static struct tg_lft lft_of(struct tg_core *core, const struct tg_topology *topology, uint32_t at,
			    enum tg_lft_kind kind)
{
	return TG_SM(core, tables->lft, &topology->switches[at], kind);
}

static void transpose(const struct tg_topology *topology, const struct tg_lft *lfts, uint32_t first,
		      uint8_t *table)
{
	const uint32_t count = MIN(STRIPE, topology->switch_count - first);

	for (uint32_t lid = 0; lid < topology->lid_count; lid++) {
		uint8_t *entries = table + tg_column_at(topology, lid) + first;

		for (uint32_t i = 0; i < count; i++)
			entries[i] = lid < lfts[i].size ? lfts[i].ports[lid] : TG_NO_PORT;
	}
}

void tg_tables_read(struct tg_core *core, const struct tg_topology *topology, enum tg_lft_kind kind,
		    uint8_t *table)
{
	for (uint32_t first = 0; first < topology->switch_count; first += STRIPE) {
		struct tg_lft lfts[STRIPE] = { 0 };

		for (uint32_t i = 0; i < STRIPE && first + i < topology->switch_count; i++)
			lfts[i] = lft_of(core, topology, first + i, kind);
		transpose(topology, lfts, first, table);
	}
}

bool tg_tables_copy_rows(struct tg_core *core, struct tg_routing_copy *copy)
{
	const uint32_t lids = copy->topology->lid_count;

	copy->rows = malloc(tg_column_at(copy->topology, lids) ?: 1);
	for (uint32_t at = 0; copy->rows && at < copy->topology->switch_count; at++) {
		const struct tg_lft lft = lft_of(core, copy->topology, at, TG_LFT_NEW);
		const uint32_t size = MIN(lft.size, lids);
		uint8_t *row = copy->rows + (size_t)at * lids;

		if (size)
			memcpy(row, lft.ports, size);
		memset(row + size, TG_NO_PORT, lids - size);
	}
	return copy->rows;
}

void tg_tables_from_rows(const struct tg_routing_copy *copy)
{
	const struct tg_topology *topology = copy->topology;

	for (uint32_t first = 0; first < topology->switch_count; first += STRIPE) {
		struct tg_lft lfts[STRIPE] = { 0 };

		for (uint32_t i = 0; i < STRIPE && first + i < topology->switch_count; i++)
			lfts[i] = (struct tg_lft){ copy->rows + (size_t)(first + i) *
									topology->lid_count,
						   topology->lid_count };
		transpose(topology, lfts, first, topology->table);
	}
}

void tg_tables_swap(struct tg_core *core, const struct tg_topology *topology, enum tg_lft_kind kind,
		    const uint8_t *from, const uint8_t *to)
{
	for (uint32_t lid = 0; lid < topology->lid_count; lid++) {
		const uint8_t *old = from + tg_column_at(topology, lid),
			      *new = to + tg_column_at(topology, lid);

		if (tg_columns_agree(topology, from, to, lid))
			continue;
		for (uint32_t at = 0;
		     (at = tg_column_difference(topology, old, new, at)) != TG_NOWHERE; at++) {
			const struct tg_lft lft = lft_of(core, topology, at, kind);

			if (lid < lft.size && lft.ports[lid] == old[at])
				lft.ports[lid] = new[at];
		}
	}
}

static void confirm(struct tg_core *core, const struct tg_model *model, uint32_t at, uint32_t block)
{
	const struct tg_topology *topology = model->topology;

	for (enum tg_lft_kind kind = TG_LFT_HELD; kind <= TG_LFT_NEW; kind++) {
		const struct tg_lft lft = lft_of(core, topology, at, kind);

		for (uint32_t lid = block * TG_BLOCK; lid < MIN((block + 1) * TG_BLOCK, lft.size);
		     lid++)
			lft.ports[lid] =
				model->steering->rollout.held[tg_column_at(topology, lid) + at];
	}
	TG_SM(core, tables->block_changed, &topology->switches[at], block);
}

void tg_tables_write_back(struct tg_core *core, struct tg_model *model)
{
	const uint32_t switches = model->topology->switch_count;
	const bool *end = model->unwritten + model->steering->rollout.blocks;

	for (bool *each = model->unwritten;
	     model->any_unwritten && (each = memchr(each, true, end - each));) {
		const uint32_t index = each - model->unwritten;

		*each = false;
		confirm(core, model, index % switches, index / switches);
	}
	model->any_unwritten = false;
}

/* OpenSM itself marks a block that it has sent by zeroing it. */
void tg_tables_mark_doubts(struct tg_core *core, const struct tg_model *model)
{
	const struct tg_rollout *rollout = &model->steering->rollout;
	const uint32_t switches = model->topology->switch_count;

	for (uint32_t i = 0; rollout->unfinished && i < rollout->blocks; i++) {
		const size_t start = (size_t)(i / switches) * TG_BLOCK;
		const struct tg_lft lft = rollout->doubt[i] ? lft_of(core, model->topology,
								     i % switches, TG_LFT_HELD) :
							      (struct tg_lft){ 0 };

		if (start < lft.size)
			memset(lft.ports + start, 0, TG_BLOCK);
	}
}

bool tg_tables_find_failed(struct tg_core *core, const struct tg_topology *topology,
			   struct tg_rollout *rollout)
{
	bool any = false;

	for (uint32_t at = 0; at < topology->switch_count; at++) {
		const struct tg_lft held = lft_of(core, topology, at, TG_LFT_HELD),
				    new = lft_of(core, topology, at, TG_LFT_NEW);
		const uint32_t size = MIN(MIN(held.size, new.size), topology->lid_count);

		for (uint32_t start = 0; start < size; start += TG_BLOCK) {
			const bool failed = memcmp(held.ports + start, new.ports + start, TG_BLOCK);

			if (failed && rollout)
				tg_rollout_distrust(rollout, at, start / TG_BLOCK);
			any |= failed;
		}
	}
	return any;
}

void tg_tables_mend_routes(struct tg_core *core, struct tg_model *model)
{
	if (!tg_model_has_routes_to_mend(model))
		return;
	model->mended = model->steering->changes + 1;
	TG_SM(core, tables->mend_routes, &model->steering->paths, TG_AVOID_LEAVING);
}
