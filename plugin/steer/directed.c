// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/steer/directed.h"

#include "plugin/osm/subnet.h"

static bool is_unreliable(const struct tg_model *model, uint32_t channel)
{
	return model->steering->choice.avoid[channel] >= TG_AVOID_LEAVING;
}

bool tg_directed_are_stale(const struct tg_model *model)
{
	if (model->mended == model->steering->changes + 1 ||
	    model->topology->sm_switch == TG_NOWHERE)
		return false;
	for (uint32_t channel = 0; channel < model->topology->channel_count; channel++)
		if (is_unreliable(model, channel))
			return true;
	return false;
}

static bool crosses_unreliable(const struct tg_model *model, const osm_dr_path_t *path)
{
	const struct tg_topology *topology = model->topology;
	uint32_t at = topology->sm_switch;

	for (unsigned int hop = topology->sm_port ? 2 : 1; hop <= path->hop_count; hop++) {
		const uint32_t channel = tg_topology_find_link(topology, at, path->path[hop]);

		if (channel == TG_NOWHERE || is_unreliable(model, channel))
			return channel != TG_NOWHERE;
		at = topology->channels[channel].to;
	}
	return false;
}

/* `last` is the port by which the route goes on to a host, or 0. */
static void set_path(osm_physp_t *physp, const struct tg_route *route, uint8_t last)
{
	osm_dr_path_t path = { .hop_count = route->length };

	memcpy(path.path + 1, route->ports, route->length);
	if (!last || !osm_dr_path_extend(&path, last))
		physp->dr_path = path;
}

static void mend_switch(const struct tg_model *model, osm_node_t *node,
			const struct tg_route *route)
{
	const bool crosses = crosses_unreliable(model, &tg_node_port(node, 0)->dr_path);

	for (unsigned int number = 0; number < osm_node_get_num_physp(node); number++) {
		osm_physp_t *physp = tg_node_port(node, number);
		osm_physp_t *peer = physp ? physp->p_remote_physp : NULL;

		if (physp && crosses)
			set_path(physp, route, 0);
		if (peer && !peer->p_node->sw && crosses_unreliable(model, &peer->dr_path))
			set_path(peer, route, number);
	}
}

void tg_directed_mend(struct tg_model *model, osm_subn_t *subnet)
{
	if (!tg_directed_are_stale(model))
		return;
	model->mended = model->steering->changes + 1;
	for (uint32_t at = 0; at < model->topology->switch_count; at++) {
		const osm_switch_t *sw = tg_picture_switch(subnet, model->topology, at);
		struct tg_route route;

		if (sw && tg_steering_route(model->steering, at, &route))
			mend_switch(model, sw->p_node, &route);
	}
}
