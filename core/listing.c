// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The cabling and the forwarding tables, for the command to follow routes by. For our own threads.
 */
#include "core/backend.h"

#include "core/discovery.h"
#include "core/lock.h"
#include "core/names.h"

bool tg_listing_make(void *context, struct tg_listing *listing)
{
	struct tg_core *core = context;
	TG_INVENTORY_LIST(expected);
	struct tg_topology *found;
	uint32_t cursor = 0;

	tg_discovery_follow(core);
	TG_SM(core, lock, false);
	found = TG_SM(core, topology, TG_WITH_CABLES);
	TG_SM(core, unlock);
	if (!found)
		return false;
	tg_names_update(core, found);
	while (TG_READ_LEDGER(core, tg_ledger_list_inventory, &cursor, &expected))
		continue;
	tg_listing_fill(listing, found, &expected);
	tg_topology_free(found);
	return true;
}

/* Its GUID is 0 at the end. */
static struct tg_switch next_switch(struct tg_core *core, uint32_t *cursor)
{
	const struct tg_directory *directory = tg_names_lock(core);
	struct tg_switch next = { 0 };

	while (!next.guid && *cursor < directory->count) {
		const struct tg_directory_entry *entry = &directory->entries[(*cursor)++];
		const struct tg_port *port = &entry->node.port;

		if (port->type == TG_NODE_SWITCH && tg_directory_is_present(directory, entry))
			next = (struct tg_switch){ port->id.guid, .node_guid = tg_node_guid(port) };
	}
	tg_names_unlock(core);
	return next;
}

uint64_t tg_listing_copy_table(void *context, uint32_t *cursor, const uint16_t *blocks,
			       size_t count, uint8_t *ports)
{
	struct tg_core *core = context;
	const struct tg_switch sw = next_switch(core, cursor);
	struct tg_lft lft;

	if (!sw.guid)
		return 0;
	TG_SM(core, lock, false);
	lft = TG_SM(core, tables->lft, &sw, TG_LFT_HELD);
	for (size_t i = 0; i < count; i++, ports += TG_BLOCK) {
		const size_t start = (size_t)blocks[i] * TG_BLOCK;

		if (start < lft.size)
			memcpy(ports, lft.ports + start, TG_BLOCK);
		else
			memset(ports, TG_NO_PORT, TG_BLOCK);
	}
	TG_SM(core, unlock);
	return sw.guid;
}
