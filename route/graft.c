// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/graft.h"

void tg_graft_init(struct tg_graft *graft, struct tg_arena *arena)
{
	const struct tg_topology *topology = graft->trees.topology;

	tg_trees_init(&graft->trees, arena);
	TG_TAKE(arena, graft->before, topology->channel_count);
	TG_TAKE(arena, graft->after, topology->channel_count);
	TG_TAKE(arena, graft->tree, topology->channel_count);
	TG_TAKE(arena, graft->unsent, topology->switch_count);
}

uint32_t tg_graft_begin(struct tg_graft *graft)
{
	uint32_t crossing = 0;

	graft->moved = 0;
	for (uint32_t channel = 0; channel < graft->trees.topology->channel_count; channel++) {
		graft->after[channel] = graft->before[channel];
		crossing |= graft->trees.avoid[channel] ? graft->before[channel] : 0;
	}
	return crossing;
}

void tg_graft_move(struct tg_graft *graft, unsigned int group)
{
	const uint32_t channels = graft->trees.topology->channel_count, bit = 1u << group;

	for (uint32_t channel = 0; channel < channels; channel++)
		graft->tree[channel] = graft->before[channel] & bit;
	if (!tg_trees_move(&graft->trees, graft->tree))
		return;
	graft->moved |= bit;
	for (uint32_t channel = 0; channel < channels; channel++)
		graft->after[channel] =
			(graft->after[channel] & ~bit) | (graft->tree[channel] ? bit : 0);
}

static void change(struct tg_graft *graft, uint32_t channel, uint32_t groups)
{
	const struct tg_channel *out = &graft->trees.topology->channels[channel];

	if (graft->before[channel] != groups)
		graft->unsent[out->from] |= 1u << out->port / TG_PIECE;
	graft->before[channel] = groups;
}

void tg_graft_cut(struct tg_graft *graft)
{
	for (uint32_t channel = 0; channel < graft->trees.topology->channel_count; channel++)
		change(graft, channel, graft->before[channel] & graft->after[channel]);
}

void tg_graft_join(struct tg_graft *graft)
{
	for (uint32_t channel = 0; channel < graft->trees.topology->channel_count; channel++)
		change(graft, channel, graft->after[channel]);
}

void tg_graft_piece(const struct tg_graft *graft, uint32_t at, unsigned int piece,
		    uint16_t ports[TG_GROUPS])
{
	const struct tg_switch *here = &graft->trees.topology->switches[at];

	memset(ports, 0, TG_GROUPS * sizeof(*ports));
	for (unsigned int i = 0; i < TG_PIECE && piece * TG_PIECE + i < here->ports; i++)
		for (unsigned int group = 0; group < TG_GROUPS; group++)
			ports[group] |=
				(graft->before[here->first + piece * TG_PIECE + i] >> group & 1)
				<< i;
}
