// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/osm/topology.h"

#include <glib.h>

#include "plugin/osm/subnet.h"

#define TORUS_DIMENSIONS 3

struct copy {
	osm_subn_t *subnet;
	struct tg_topology *topology;
};

static uint32_t index_of(const struct tg_topology *topology, const osm_node_t *node)
{
	return node->sw ? tg_topology_find(topology, cl_ntoh64(node->node_info.port_guid)) :
			  TG_NOWHERE;
}

static bool has_extended_info(const osm_physp_t *port_0)
{
	return port_0 && port_0->port_info.capability_mask & IB_PORT_CAP_HAS_CAP_MASK2 &&
	       port_0->port_info.capability_mask2 & IB_PORT_CAP2_IS_PORT_INFO_EXT_SUPPORTED;
}

static void add_switch(const struct copy *copy, osm_switch_t *sw)
{
	const uint64_t guid = cl_ntoh64(sw->p_node->node_info.port_guid);

	tg_topology_add_switch(
		copy->topology,
		&(struct tg_switch){
			.guid = guid,
			.node_guid = cl_ntoh64(osm_node_get_node_guid(sw->p_node)),
			.m_key = tg_osm_m_key(copy->subnet, guid),
			.ports = osm_node_get_num_physp(sw->p_node),
			.no_multicast = !osm_switch_supports_mcast(sw),
			.extended_info = has_extended_info(tg_node_port(sw->p_node, 0)),
			.extended_speeds =
				tg_physp_has_extended_speeds(tg_node_port(sw->p_node, 0)) });
}

static void add_lids(struct tg_topology *topology, const osm_physp_t *physp,
		     struct tg_destination address)
{
	const uint32_t base = cl_ntoh16(osm_physp_get_base_lid(physp));

	for (uint32_t lid = base;
	     base && lid < base + (1u << osm_physp_get_lmc(physp)) && lid < topology->lid_count;
	     lid++)
		topology->addresses[lid] = address;
}

/* An aggregation node has its switch's SystemImageGUID. */
static bool is_inside_switch(const osm_physp_t *physp)
{
	const ib_net64_t system = physp->p_node->node_info.sys_guid;

	return system && physp->p_remote_physp &&
	       system == physp->p_remote_physp->p_node->node_info.sys_guid;
}

/* An adapter with its switch's SystemImageGUID, such as an aggregation node, is part of it. */
static void add_adapter(struct tg_topology *topology, uint32_t at, const osm_physp_t *physp)
{
	const bool host = !is_inside_switch(physp);

	topology->switches[at].adapters++;
	topology->switches[at].hosts += host;
	add_lids(topology, physp->p_remote_physp,
		 (struct tg_destination){ at, physp->port_num, host });
}

static void add_ports(struct tg_topology *topology, osm_node_t *node)
{
	const uint32_t at = index_of(topology, node);

	for (unsigned int number = 0; number < topology->switches[at].ports; number++) {
		const osm_physp_t *physp = tg_node_port(node, number);
		const osm_physp_t *peer = physp && number ? physp->p_remote_physp : NULL;
		const uint32_t to = peer ? index_of(topology, peer->p_node) : TG_NOWHERE;
		struct tg_channel *out = &topology->channels[topology->switches[at].first + number];

		out->cabled = peer;
		out->disabled = number && tg_physp_is_disabled(physp);
		if (physp && !number)
			add_lids(topology, physp, (struct tg_destination){ .at = at });
		else if (to != TG_NOWHERE && peer->p_remote_physp == physp)
			tg_topology_link(topology, topology->switches[at].first + number,
					 topology->switches[to].first + peer->port_num,
					 MIN(ib_port_info_get_mtu_cap(&physp->port_info),
					     ib_port_info_get_mtu_cap(&peer->port_info)));
		else if (peer && !peer->p_node->sw)
			add_adapter(topology, at, physp);
	}
}

static enum tg_method method_of(const struct osm_routing_engine *engine)
{
	static const enum tg_method methods[] = {
		[OSM_ROUTING_ENGINE_TYPE_MINHOP] = TG_METHOD_SHORTEST,
		[OSM_ROUTING_ENGINE_TYPE_SSSP] = TG_METHOD_SHORTEST,
		[OSM_ROUTING_ENGINE_TYPE_DOR] = TG_METHOD_DOR,
		[OSM_ROUTING_ENGINE_TYPE_UPDN] = TG_METHOD_UPDN,
		[OSM_ROUTING_ENGINE_TYPE_DNUP] = TG_METHOD_DNUP,
		[OSM_ROUTING_ENGINE_TYPE_FTREE] = TG_METHOD_FTREE,
		[OSM_ROUTING_ENGINE_TYPE_FILE] = TG_METHOD_FILE,
		[OSM_ROUTING_ENGINE_TYPE_DFSSSP] = TG_METHOD_LAYERED,
		[OSM_ROUTING_ENGINE_TYPE_NUE] = TG_METHOD_LAYERED,
		[OSM_ROUTING_ENGINE_TYPE_LASH] = TG_METHOD_LASH,
		[OSM_ROUTING_ENGINE_TYPE_TORUS_2QOS] = TG_METHOD_TORUS,
	};

	return engine->type < G_N_ELEMENTS(methods) ? methods[engine->type] : TG_METHOD_UNKNOWN;
}

/* By opensm.conf. OpenSM's own list lacks the names that it does not know. */
static void name_configured(const osm_subn_opt_t *options, struct tg_engine *described)
{
	g_auto(GStrv) names = g_strsplit_set(options->routing_engine_names ?: "", ", \t\n", 0);

	for (char **name = names; *name && !*described->configured; name++)
		if (strcmp(*name, "no_fallback"))
			g_strlcpy(described->configured, *name, sizeof(described->configured));
}

struct tg_engine tg_engine_describe(const osm_opensm_t *osm,
				    const struct osm_routing_engine *engine)
{
	const osm_subn_opt_t *options = &osm->subn.opt;
	struct tg_engine described = {
		.has_root_file = options->root_guid_file,
		.connect_roots = options->connect_roots,
		.tuned = options->hop_weights_file || options->port_search_ordering_file ||
			 options->ids_guid_file || options->cn_guid_file || options->io_guid_file ||
			 options->lid_matrix_dump_file || options->max_reverse_hops,
	};

	g_strlcpy(described.name, engine->name, sizeof(described.name));
	name_configured(options, &described);
	for (; engine && described.count < TG_MOST_ENGINES - 1; engine = engine->next)
		described.methods[described.count++] = method_of(engine);
	if (!osm->no_fallback_routing_engine)
		described.methods[described.count++] = TG_METHOD_SHORTEST;
	return described;
}

static int add_root(void *context, uint64_t guid, G_GNUC_UNUSED char *rest)
{
	const struct copy *copy = context;
	const osm_switch_t *sw = osm_get_switch_by_guid(copy->subnet, cl_hton64(guid));

	if (sw)
		copy->topology->switches[index_of(copy->topology, sw->p_node)].root = true;
	return 0;
}

static struct tg_topology *make_room(osm_subn_t *subnet)
{
	uint32_t ports = 0, top_lid = 0;

	for (osm_switch_t *sw = NULL; (sw = tg_osm_next_switch(subnet, sw));) {
		ports += osm_node_get_num_physp(sw->p_node);
		top_lid = MAX(top_lid, sw->max_lid_ho);
	}
	return tg_topology_new(cl_qmap_count(&subnet->sw_guid_tbl), ports, top_lid);
}

/* torus-2QoS has an SL bit for each dimension, which picks the odd VL on that dimension's links. */
static uint8_t dimension_of(const struct osm_routing_engine *engine, osm_physp_t *physp)
{
	ib_slvl_table_t table = { 0 };

	engine->update_sl2vl(engine->context, physp, 0, physp->port_num, &table);
	for (unsigned int dimension = 0; dimension < TORUS_DIMENSIONS; dimension++)
		if (ib_slvl_table_get(&table, 1 << dimension) & 1)
			return dimension + 1;
	return 0;
}

static struct tg_training training_of(const osm_physp_t *physp)
{
	return tg_training_of_port((const struct tg_port_info *)&physp->port_info,
				   tg_physp_has_extended_speeds(physp),
				   (const uint8_t *)&physp->ext_port_info);
}

static void add_routing(struct copy *copy, const struct osm_routing_engine *engine)
{
	struct tg_topology *topology = copy->topology;

	for (uint32_t at = 0; at < topology->switch_count; at++) {
		osm_node_t *node = tg_osm_switch(copy->subnet, &topology->switches[at])->p_node;

		TG_EACH_LINK (topology, at, channel) {
			struct tg_channel *out = &topology->channels[channel];
			osm_physp_t *physp = tg_node_port(node, out->port);

			out->quality = (struct tg_quality){
				(uint16_t)(tg_training_bits(training_of(physp)) / 1e9),
				physp->hop_wf
			};
			if (method_of(engine) == TG_METHOD_TORUS)
				out->dimension = dimension_of(engine, physp);
		}
	}
	if (copy->subnet->opt.root_guid_file)
		parse_node_map(copy->subnet->opt.root_guid_file, add_root, copy);
}

/* An SM shows in its port, since with ignore_other_sm OpenSM keeps no table of them. */
static void add_nodes(const struct copy *copy)
{
	const cl_qmap_t *ports = &copy->subnet->port_guid_tbl;
	struct tg_topology *topology = copy->topology;

	if (!TG_TAKE(&topology->arena, topology->nodes, cl_qmap_count(ports)))
		return;
	for (const cl_map_item_t *item = cl_qmap_head(ports); item != cl_qmap_end(ports);
	     item = cl_qmap_next(item)) {
		const osm_physp_t *physp = ((const osm_port_t *)item)->p_physp;
		struct tg_node *node = &topology->nodes[topology->node_count];

		tg_physp_describe(physp, &node->port);
		node->last_port = node->port.type == TG_NODE_SWITCH ?
					  osm_node_get_num_physp(physp->p_node) - 1 :
					  physp->port_num;
		node->has_sm = physp->port_info.capability_mask & IB_PORT_CAP_IS_SM;
		node->in_switch = node->port.type != TG_NODE_SWITCH && is_inside_switch(physp);
		node->vendor = cl_ntoh32(ib_node_info_get_vendor_id(&physp->p_node->node_info));
		topology->node_count += !!node->port.id.guid;
	}
}

static bool lacks_speeds(const osm_physp_t *physp)
{
	return tg_physp_has_extended_speeds(physp) &&
	       tg_training_lacks_extended((const struct tg_port_info *)&physp->port_info);
}

/* Each link comes up once. A disabled port keeps its peer until the next sweep. */
static void add_link(struct tg_topology *topology, const osm_physp_t *physp)
{
	const osm_physp_t *peer = physp ? physp->p_remote_physp : NULL;

	if (!peer || peer->p_remote_physp != physp || tg_physp_state(physp) == TG_PORT_DOWN ||
	    tg_physp_state(peer) == TG_PORT_DOWN)
		return;
	if (cl_ntoh64(physp->port_guid) > cl_ntoh64(peer->port_guid) ||
	    (physp->port_guid == peer->port_guid && physp->port_num >= peer->port_num))
		return;
	topology->links[topology->link_count++] = (struct tg_found_link){
		{ tg_physp_id(physp), tg_physp_id(peer) },
		tg_physp_state(physp) == TG_PORT_ACTIVE && tg_physp_state(peer) == TG_PORT_ACTIVE,
		lacks_speeds(physp) || lacks_speeds(peer) ?
			(struct tg_training){ 0 } :
			tg_training_of_link(training_of(physp), training_of(peer)),
	};
}

static void add_links(const struct copy *copy)
{
	const cl_qmap_t *ports = &copy->subnet->port_guid_tbl;
	struct tg_topology *topology = copy->topology;

	if (!TG_TAKE(&topology->arena, topology->links,
		     topology->channel_count + cl_qmap_count(ports)))
		return;
	for (const cl_map_item_t *item = cl_qmap_head(ports); item != cl_qmap_end(ports);
	     item = cl_qmap_next(item)) {
		const osm_port_t *port = (const osm_port_t *)item;

		for (unsigned int number = 1;
		     port->p_node->sw && number < osm_node_get_num_physp(port->p_node); number++)
			add_link(topology, tg_node_port(port->p_node, number));
		if (osm_node_get_type(port->p_node) != IB_NODE_TYPE_SWITCH)
			add_link(topology, port->p_physp);
	}
}

static void locate_sm(const struct copy *copy)
{
	const osm_port_t *port = osm_get_port_by_guid(copy->subnet, copy->subnet->sm_port_guid);
	const osm_physp_t *own = port ? port->p_physp : NULL;
	const osm_physp_t *entrance = own && !own->p_node->sw ? own->p_remote_physp : own;

	copy->topology->sm_lid = cl_ntoh16(copy->subnet->sm_base_lid);
	if (!entrance)
		return;
	copy->topology->sm_switch = index_of(copy->topology, entrance->p_node);
	copy->topology->sm_port = entrance == own ? 0 : own->port_num;
}

struct tg_topology *tg_topology_copy(osm_subn_t *subnet, enum tg_topology_extra extra,
				     const struct osm_routing_engine *engine)
{
	struct copy copy = { subnet, make_room(subnet) };

	if (!copy.topology)
		return NULL;
	for (osm_switch_t *sw = NULL; (sw = tg_osm_next_switch(subnet, sw));)
		add_switch(&copy, sw);
	tg_topology_sort(copy.topology);
	for (osm_switch_t *sw = NULL; (sw = tg_osm_next_switch(subnet, sw));)
		add_ports(copy.topology, sw->p_node);
	locate_sm(&copy);
	if (extra == TG_WITH_NAMES || extra == TG_WITH_CABLES)
		add_nodes(&copy);
	if (extra == TG_WITH_CABLES)
		add_links(&copy);
	if (extra == TG_WITH_ROUTING)
		add_routing(&copy, engine);
	if (copy.topology->arena.failed)
		tg_topology_free(g_steal_pointer(&copy.topology));
	return copy.topology;
}

bool tg_topology_has_same_switches(osm_subn_t *subnet, const struct tg_topology *topology)
{
	for (osm_switch_t *sw = NULL; (sw = tg_osm_next_switch(subnet, sw));)
		if (!sw->p_node->discovery_count || index_of(topology, sw->p_node) == TG_NOWHERE)
			return false;
	return cl_qmap_count(&subnet->sw_guid_tbl) == topology->switch_count;
}
