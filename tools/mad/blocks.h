/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reads blocks of forwarding tables from the switches, with LID-routed Gets. */
#ifndef TOOLS_MAD_BLOCKS_H
#define TOOLS_MAD_BLOCKS_H

#include "fabric/subnet.h"
#include "tools/mad/keys.h"
#include "tools/mad/open.h"

struct tg_block_query {
	const struct tg_subnet_node *node;
	uint16_t block;
	bool answered;
	uint8_t ports[TG_BLOCK];
};

/* A switch that fails to answer once is not asked for its other blocks. */
void tg_read_blocks(struct tg_local *local, const struct tg_keys *keys, GArray *queries);

#endif
