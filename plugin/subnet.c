// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/subnet.h"

#include "trap/text.h"

osm_physp_t *tg_subnet_port(osm_subn_t *subnet, uint64_t guid, uint8_t number)
{
	osm_port_t *port = osm_get_port_by_guid(subnet, cl_hton64(guid));

	return port ? tg_node_port(port->p_node, number) : NULL;
}

static void describe(struct tg_end *end, const osm_physp_t *physp)
{
	const char *name = physp->p_node->print_desc;

	end->guid = cl_ntoh64(physp->port_guid);
	end->lid = tg_physp_lid(physp);
	end->port = physp->port_num;
	tg_text_clean(end->name, sizeof(end->name), name ? name : "");
}

void tg_subnet_cable(osm_subn_t *subnet, const struct tg_source *source, struct tg_cable *cable)
{
	const osm_physp_t *physp = tg_subnet_port(subnet, source->guid, source->port);

	*cable = (struct tg_cable){ .end = { source->guid, source->lid, source->port, "" } };
	if (physp)
		describe(&cable->end, physp);
	if (physp && physp->p_remote_physp)
		describe(&cable->peer, physp->p_remote_physp);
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
