// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/act/marks.h"

#include <stdlib.h>

#include "cable/policy.h"
#include "plugin/osm/subnet.h"

#define PAGE 256 /* meters under the ledger's lock at a time */

static void add_mark(osm_subn_t *subnet, const struct tg_meter *meter, struct tg_marks *marks)
{
	osm_physp_t *physp = tg_subnet_port(subnet, meter->id);

	/* A host's link has no way round, and some engines drop a host behind a mark. */
	if (physp && tg_joins_switches(physp))
		marks->list[marks->count++] =
			(struct tg_mark){ .physp = physp,
					  .peer = physp->p_remote_physp,
					  .id = meter->id,
					  .run = meter->run,
					  .down = meter->state == TG_DISABLED };
}

/* Returns whether there are more. */
static bool collect_page(struct tg_core *core, uint32_t first, struct tg_marks *marks)
{
	struct tg_mark *list = reallocarray(marks->list, marks->count + PAGE, sizeof(*list));
	const struct tg_ledger *ledger;
	uint32_t slot = first;

	if (!list)
		return false;
	marks->list = list;
	ledger = tg_core_lock(core);
	for (; slot < first + PAGE && slot < ledger->meters.high; slot++)
		if (tg_meter_at(ledger, slot)->id.guid &&
		    tg_policy_avoids(ledger, tg_meter_at(ledger, slot)))
			add_mark(&tg_core_osm(core)->subn, tg_meter_at(ledger, slot), marks);
	tg_core_unlock(core);
	return slot == first + PAGE;
}

static int least_noisy_first(const void *left, const void *right)
{
	const struct tg_mark *a = left, *b = right;

	return (a->run > b->run) - (a->run < b->run);
}

void tg_marks_choose(struct tg_core *core, struct tg_marks *marks)
{
	struct tg_graph *graph;

	*marks = (struct tg_marks){ 0 };
	for (uint32_t first = 0; collect_page(core, first, marks);)
		first += PAGE;
	if (!marks->count || !(graph = tg_subnet_graph(&tg_core_osm(core)->subn)))
		return;
	qsort(marks->list, marks->count, sizeof(*marks->list), least_noisy_first);

	for (uint32_t i = 0; i < marks->count; i++)
		tg_graph_cut(graph, marks->list[i].id);
	tg_graph_group(graph);
	for (struct tg_mark *mark = marks->list; mark < marks->list + marks->count; mark++) {
		tg_graph_mend(graph, mark->id);
		mark->avoided =
			tg_graph_is_cut(graph, mark->id) || tg_link_is_disabled(mark->physp);
	}
	tg_graph_free(graph);
}

static void hide(const struct tg_marks *marks, bool hidden)
{
	for (uint32_t i = 0; i < marks->count; i++) {
		const struct tg_mark *mark = &marks->list[i];

		if (mark->avoided) {
			mark->physp->p_remote_physp = hidden ? NULL : mark->peer;
			mark->peer->p_remote_physp = hidden ? NULL : mark->physp;
		}
	}
}

/* With the avoided links hidden. Returns whether a link that was marked is now free again. */
static bool clear_health_marks(osm_subn_t *subnet)
{
	cl_qmap_t *switches = &subnet->sw_guid_tbl;
	bool returned = false;

	for (cl_map_item_t *item = cl_qmap_head(switches); item != cl_qmap_end(switches);
	     item = cl_qmap_next(item)) {
		osm_node_t *node = ((osm_switch_t *)item)->p_node;

		for (unsigned int number = 1; number < osm_node_get_num_physp(node); number++) {
			osm_physp_t *physp = tg_node_port(node, number);

			if (physp && !osm_physp_is_healthy(physp)) {
				returned |= !!physp->p_remote_physp;
				osm_physp_set_health(physp, TRUE);
			}
		}
	}
	return returned;
}

void tg_marks_prepare(osm_subn_t *subnet, const struct tg_marks *marks)
{
	static bool has_marks; /* from the last routing; only the sweeper comes here */

	hide(marks, true);
	/* Routing keeps every route that still works, so none would come back to the link. */
	if (has_marks && clear_health_marks(subnet))
		subnet->ignore_existing_lfts = TRUE;
	has_marks = marks->count;

	/* A mark keeps routes from leaving by that end, and not from arriving there. */
	for (uint32_t i = 0; i < marks->count; i++) {
		osm_physp_set_health(marks->list[i].physp, !marks->list[i].avoided);
		osm_physp_set_health(marks->list[i].peer, !marks->list[i].avoided);
	}
}

void tg_marks_restore(const struct tg_marks *marks)
{
	hide(marks, false);
}

void tg_marks_finish(struct tg_core *core, struct tg_marks *marks)
{
	for (struct tg_mark *mark = marks->list; mark < marks->list + marks->count; mark++) {
		struct tg_ledger *ledger = tg_core_lock(core);
		struct tg_meter *meter = tg_ledger_find_meter(ledger, mark->id);

		if (meter)
			tg_policy_routed(ledger, meter, mark->avoided ? TG_AVOIDED : TG_NEEDED);
		tg_core_unlock(core);
	}
	free(marks->list);
	tg_core_wake(core);
}
