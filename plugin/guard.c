// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/guard.h"

#include "plugin/graph.h"
#include "plugin/outages.h"
#include "plugin/subnet.h"

struct tg_budget *tg_guard_budget(struct tg_plugin *plugin)
{
	return plugin->options.dry_run ? &plugin->outages->rehearsal_budget :
					 &plugin->outages->budget;
}

static bool is_sm_port(const osm_subn_t *subnet, const osm_physp_t *physp)
{
	/* An SM in a switch is behind port 0, and all of that switch's ports have its GUID. */
	return physp && !physp->p_node->sw && physp->port_guid == subnet->sm_port_guid;
}

/* Links on their way down count as down, or two last-but-one paths could go together. */
static enum tg_hold check_paths(struct tg_plugin *plugin, const osm_physp_t *physp, bool ordered)
{
	const enum tg_outage_phase down =
		plugin->options.dry_run && !ordered ? TG_OUTAGE_REHEARSED : TG_OUTAGE_DISABLING;
	const struct tg_outages *outages = plugin->outages;
	osm_subn_t *subnet = &plugin->osm->subn;
	struct tg_graph graph;
	bool needed;

	if (!tg_joins_switches(physp))
		return TG_HOLD_NONE;
	if (!tg_graph_init(&graph, subnet))
		return TG_HOLD_NO_ROOM;
	for (uint32_t i = 0; i < outages->count; i++) {
		const osm_physp_t *other = tg_outage_port(&outages->list[i], subnet);

		if (other && outages->list[i].phase >= down)
			tg_graph_cut(&graph, other);
	}
	tg_graph_cut(&graph, physp);
	tg_graph_connect(&graph);
	needed = tg_graph_mend(&graph, physp);
	tg_graph_destroy(&graph);
	return needed ? TG_HOLD_LAST_PATH : TG_HOLD_NONE;
}

enum tg_hold tg_guard_check(struct tg_plugin *plugin, const struct tg_cable *cable, bool ordered)
{
	const struct tg_options *options = &plugin->options;
	osm_subn_t *subnet = &plugin->osm->subn;
	const osm_physp_t *physp = tg_subnet_port(subnet, cable->end.guid, cable->end.port);
	enum tg_hold hold;

	if (!physp)
		return TG_HOLD_GONE;
	if (!physp->port_num)
		return TG_HOLD_PORT_ZERO;
	if (tg_port_list_has(options->protect, &cable->end) ||
	    tg_port_list_has(options->protect, &cable->peer))
		return TG_HOLD_PROTECTED;
	if (is_sm_port(subnet, physp) || is_sm_port(subnet, physp->p_remote_physp))
		return TG_HOLD_SM_LINK;
	/* Before the paths, which cost far more to check when every port babbles. */
	if (!ordered && !tg_budget_left(tg_guard_budget(plugin), options->max_disables, tg_now()))
		return TG_HOLD_BUDGET;
	hold = check_paths(plugin, physp, ordered);
	return !hold && !ordered && options->dry_run ? TG_HOLD_DRY_RUN : hold;
}
