// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/subnet.h"

#include "trap/text.h"

osm_physp_t *tg_subnet_port(osm_subn_t *subnet, uint64_t guid, uint8_t number)
{
	osm_port_t *port = osm_get_port_by_guid(subnet, cl_hton64(guid));

	return port ? tg_node_port(port->p_node, number) : NULL;
}

void tg_physp_describe(const osm_physp_t *physp, struct tg_end *end)
{
	const char *name = physp->p_node->print_desc;

	end->guid = cl_ntoh64(physp->port_guid);
	end->node_guid = cl_ntoh64(osm_node_get_node_guid(physp->p_node));
	end->lid = tg_physp_lid(physp);
	end->lmc = osm_physp_get_lmc(tg_physp_endport(physp));
	end->port = physp->port_num;
	tg_text_clean(end->name, sizeof(end->name), name ? name : "");
}

void tg_subnet_refresh(osm_subn_t *subnet, struct tg_end *end)
{
	const osm_physp_t *physp = tg_subnet_port(subnet, end->guid, end->port);

	if (physp)
		tg_physp_describe(physp, end);
}

void tg_subnet_cable(osm_subn_t *subnet, const struct tg_source *source, struct tg_cable *cable)
{
	const osm_physp_t *physp = tg_subnet_port(subnet, source->guid, source->port);

	*cable = (struct tg_cable){
		.end = { .guid = source->guid, .lid = source->lid, .port = source->port }
	};
	if (physp)
		tg_physp_describe(physp, &cable->end);
	if (physp && physp->p_remote_physp)
		tg_physp_describe(physp->p_remote_physp, &cable->peer);
}

struct tg_notice tg_subnet_notice(osm_subn_t *subnet, const struct tg_source *source,
				  unsigned int kind)
{
	/* The LID may have changed while the Report waited. */
	const osm_physp_t *physp = tg_subnet_port(subnet, source->guid, source->port);
	const uint16_t lid = physp ? tg_physp_lid(physp) : source->lid;

	return (struct tg_notice){
		.issuer_gid = { cl_ntoh64(subnet->opt.subnet_prefix), source->guid },
		.producer = source->producer,
		.issuer_lid = lid,
		.trap = TG_TRAP_FIRST + kind,
		.lid = lid,
		.port = source->port,
		.type = source->type,
	};
}
