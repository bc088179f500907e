// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/subnet.h"

#include "cable/signal.h"
#include "fabric/labels.h"
#include "trap/text.h"

#define MOST_HOST_PORTS 8
#define RECALLED_PORTS 64 /* of a node that has left; each look-up formats and hashes a string */

osm_switch_t *tg_osm_next_switch(osm_subn_t *subnet, osm_switch_t *last)
{
	cl_map_item_t *item =
		last ? cl_qmap_next(&last->map_item) : cl_qmap_head(&subnet->sw_guid_tbl);

	return item == cl_qmap_end(&subnet->sw_guid_tbl) ? NULL : (osm_switch_t *)item;
}

osm_physp_t *tg_osm_port(osm_subn_t *subnet, struct tg_port_id id)
{
	osm_port_t *port = osm_get_port_by_guid(subnet, cl_hton64(id.guid));

	return port ? tg_node_port(port->p_node, id.number) : NULL;
}

uint64_t tg_osm_m_key(osm_subn_t *subnet, uint64_t guid)
{
	uint64_t key;

	return osm_db_guid2mkey_get(subnet->p_g2m, guid, &key) ? cl_ntoh64(subnet->opt.m_key) : key;
}

static bool is_switch(const osm_physp_t *physp)
{
	return osm_node_get_type(physp->p_node) == IB_NODE_TYPE_SWITCH;
}

/* The port that holds the LID: port 0 on a switch, else the port itself. */
static const osm_physp_t *end_port_of(const osm_physp_t *physp)
{
	return (is_switch(physp) ? tg_node_port(physp->p_node, 0) : NULL) ?: physp;
}

bool tg_physp_has_extended_speeds(const osm_physp_t *physp)
{
	return physp && end_port_of(physp)->port_info.capability_mask & IB_PORT_CAP_HAS_EXT_SPEEDS;
}

static uint16_t lid_of(const osm_physp_t *physp)
{
	return cl_ntoh16(osm_physp_get_base_lid(end_port_of(physp)));
}

bool tg_physp_is_disabled(const osm_physp_t *physp)
{
	return physp &&
	       ib_port_info_get_port_phys_state(&physp->port_info) == IB_PORT_PHYS_STATE_DISABLED;
}

void tg_physp_describe(const osm_physp_t *physp, struct tg_port *port)
{
	const char *name = physp->p_node->print_desc;

	port->id = tg_physp_id(physp);
	port->node_guid = cl_ntoh64(osm_node_get_node_guid(physp->p_node));
	port->lid = lid_of(physp);
	port->lmc = osm_physp_get_lmc(end_port_of(physp));
	port->type = is_switch(physp) ? TG_NODE_SWITCH : TG_NODE_HOST;
	/* A node that has just been discovered has yet to give its description. */
	tg_text_clean(port->name, sizeof(port->name),
		      name && strcmp(name, OSM_NODE_DESC_UNKNOWN) ? name : "");
	port->panel = tg_panel_of(port, physp->p_node->node_info.num_ports,
				  cl_ntoh32(ib_node_info_get_vendor_id(&physp->p_node->node_info)));
}

static struct tg_port_id neighbor_of(osm_subn_t *subnet, struct tg_port_id id)
{
	struct tg_port_id peer = { 0 };

	osm_db_neighbor_get(subnet->p_neighbor, id.guid, id.number, &peer.guid, &peer.number);
	return peer;
}

/* Each port of a host has a GUID of its own. A switch with one cable passes for a host. */
static enum tg_node_type recall_type(osm_subn_t *subnet, struct tg_port_id id)
{
	if (id.number > MOST_HOST_PORTS)
		return TG_NODE_SWITCH;
	for (unsigned int number = 1; number <= RECALLED_PORTS; number++)
		if (number != id.number &&
		    neighbor_of(subnet, (struct tg_port_id){ id.guid, number }).guid)
			return TG_NODE_SWITCH;
	return TG_NODE_HOST;
}

/* OpenSM keeps each port's last peer in a file, and only ever overwrites it. */
static void recall_peer(osm_subn_t *subnet, struct tg_port_snapshot *snapshot)
{
	const struct tg_port_id peer = neighbor_of(subnet, snapshot->port.id);
	const osm_physp_t *physp = tg_osm_port(subnet, peer);

	if (!peer.guid || !tg_same_port(neighbor_of(subnet, peer), snapshot->port.id))
		return;
	snapshot->peer.id = peer;
	if (physp)
		tg_physp_describe(physp, &snapshot->peer);
	else
		snapshot->peer.type = recall_type(subnet, peer);
}

void tg_osm_look(osm_subn_t *subnet, struct tg_port_id id, struct tg_port_snapshot *snapshot)
{
	const osm_physp_t *physp = tg_osm_port(subnet, id);

	*snapshot = (struct tg_port_snapshot){ .port.id = id,
					       .linked = physp && physp->p_remote_physp };
	if (physp)
		tg_physp_describe(physp, &snapshot->port);
	snapshot->port_state = tg_physp_state(physp);
	snapshot->disabled = tg_physp_is_disabled(physp);
	if (snapshot->linked)
		tg_physp_describe(physp->p_remote_physp, &snapshot->peer);
	else
		recall_peer(subnet, snapshot);
	/* A standby does not sweep, so it only remembers its links. */
	snapshot->linked &= subnet->sm_state == IB_SMINFO_STATE_MASTER;
}

struct tg_notice tg_osm_notice(osm_subn_t *subnet, const struct tg_source *source,
			       unsigned int kind)
{
	/* The LID may have changed while the Report waited. */
	const osm_physp_t *physp =
		tg_osm_port(subnet, (struct tg_port_id){ source->guid, source->port });
	const uint16_t lid = physp ? lid_of(physp) : source->lid;

	return (struct tg_notice){
		.issuer_gid = { cl_ntoh64(subnet->opt.subnet_prefix), source->guid },
		.producer = source->producer,
		.issuer_lid = lid,
		.trap = tg_signals[kind].trap,
		.lid = lid,
		.port = source->port,
		.type = source->type,
	};
}
