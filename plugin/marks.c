// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/marks.h"

#include <stdlib.h>

#include "plugin/graph.h"
#include "plugin/subnet.h"

static void collect(struct tg_plugin *plugin, struct tg_marks *marks)
{
	const uint32_t count = tg_port_count(plugin);

	*marks = (struct tg_marks){ .list = calloc(count + 1, sizeof(*marks->list)) };
	for (uint32_t slot = 0; marks->list && slot < count; slot++) {
		const struct tg_port port = tg_port_at(plugin, slot);
		osm_physp_t *physp;

		if (port.state < TG_NOISY)
			continue;
		physp = tg_subnet_port(&plugin->osm->subn, port.source.guid, port.source.port);
		/* A host's link has no way round, and some engines drop a host behind a mark. */
		if (physp && tg_joins_switches(physp))
			marks->list[marks->count++] = (struct tg_mark){
				.physp = physp,
				.peer = physp->p_remote_physp,
				.source = port.source,
				.run = port.run,
				.down = port.state == TG_DISABLED,
			};
	}
}

static int least_noisy_first(const void *left, const void *right)
{
	const struct tg_mark *a = left, *b = right;

	return (a->run > b->run) - (a->run < b->run);
}

void tg_marks_choose(struct tg_plugin *plugin, struct tg_marks *marks)
{
	struct tg_graph graph;

	collect(plugin, marks);
	if (!marks->count || !tg_graph_init(&graph, &plugin->osm->subn))
		return;
	qsort(marks->list, marks->count, sizeof(*marks->list), least_noisy_first);

	for (uint32_t i = 0; i < marks->count; i++)
		tg_graph_cut(&graph, marks->list[i].physp);
	tg_graph_connect(&graph);
	for (uint32_t i = 0; i < marks->count; i++) {
		tg_graph_mend(&graph, marks->list[i].physp);
		marks->list[i].avoided = tg_graph_is_cut(&graph, marks->list[i].physp);
	}
	tg_graph_destroy(&graph);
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

void tg_marks_prepare(struct tg_plugin *plugin, const struct tg_marks *marks)
{
	osm_subn_t *subnet = &plugin->osm->subn;

	hide(marks, true);
	/* Routing keeps every route that still works, so none would come back to the link. */
	if (plugin->has_marks && clear_health_marks(subnet))
		subnet->ignore_existing_lfts = TRUE;
	plugin->has_marks = marks->count;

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

void tg_marks_finish(struct tg_plugin *plugin, struct tg_marks *marks)
{
	for (uint32_t i = 0; i < marks->count; i++) {
		const struct tg_mark *mark = &marks->list[i];
		struct tg_port *port;

		tg_lock(plugin);
		port = tg_ledger_find(plugin->ledger, mark->source.guid, mark->source.port);
		if (port)
			tg_policy_routed(plugin->ledger, port,
					 mark->avoided ? TG_AVOIDED : TG_NEEDED);
		tg_unlock_and_wake(plugin);
	}
	free(marks->list);
}
