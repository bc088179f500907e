// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Each port's last error counters, from which the next reading tells how they have grown. */
#include "core/observe.h"

#include "core/link-query.h"

#define MOST_PORTS (1u << 18)
#define FORGOTTEN (24 * TG_HOUR) /* after which a full table gives a port's place to another */

struct tg_baseline {
	struct tg_port_id id; /* by the node's GUID */
	struct tg_counts counts;
};

void tg_baselines_init(struct tg_core *core)
{
	TG_TAKE(&core->arena, core->baselines.list, MOST_PORTS);
	tg_index_init(&core->baselines.index, core->baselines.list, MOST_PORTS, &core->arena);
}

static struct tg_port_id key_of(const void *table, uint32_t slot)
{
	return ((const struct tg_baseline *)table)[slot].id;
}

static void add(struct tg_baselines *baselines, const struct tg_baseline *added)
{
	const uint32_t slot = baselines->count < MOST_PORTS ? baselines->count++ :
							      baselines->cursor++ % MOST_PORTS;
	struct tg_baseline *place = &baselines->list[slot];

	if (place->id.guid && tg_since(added->counts.when, place->counts.when) < FORGOTTEN)
		return;
	if (place->id.guid)
		tg_index_remove(&baselines->index, key_of, place->id);
	*place = *added;
	tg_index_set(&baselines->index, key_of, added->id, slot);
}

void tg_core_counters(struct tg_core *core, struct tg_port_id of_node,
		      const struct tg_counts *counts)
{
	struct tg_baselines *baselines = &core->baselines;
	const uint32_t slot = tg_index_find(&baselines->index, key_of, of_node);
	struct tg_link_reading reading = { .at = of_node };

	if (slot == TG_NO_SLOT)
		add(baselines, &(struct tg_baseline){ of_node, *counts });
	/* If there is no room for the errors now, they count with those of the next poll. */
	else if (!tg_errors_between(&baselines->list[slot].counts, counts, &reading.growth) ||
		 tg_link_query_add(core, &reading))
		baselines->list[slot].counts = *counts;
}
