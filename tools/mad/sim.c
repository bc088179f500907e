// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What a local port needs on ibsim and not on hardware. */
#include "tools/mad/local.h"

#include <endian.h>
#include <errno.h>
#include <fcntl.h>
#include <infiniband/mad.h>
#include <limits.h>

#include "tools/cli/message.h"

#define SM_NOT_ACTIVE 0

static bool ask_own_port(struct tg_local *port, uint16_t attribute, union tg_packet *mad)
{
	*mad = tg_mad_new(UMAD_CLASS_SUBN_DIRECTED_ROUTE, UMAD_METHOD_GET, attribute);
	mad->smp.dr_slid = mad->smp.dr_dlid = htobe16(TG_PERMISSIVE_LID);
	if (attribute == UMAD_SM_ATTR_PORT_INFO)
		mad->smp.attr_mod = htobe32(port->number);
	return tg_local_call(port, mad) && !(be16toh(mad->smp.status) & ~UMAD_SMP_DIRECTION);
}

/* umad2sim writes its sysfs once, so a new SM would never show there. */
bool tg_sim_read_state(struct tg_local *port, struct tg_local_state *state)
{
	union tg_packet node, info;

	if (!ask_own_port(port, UMAD_SM_ATTR_NODE_INFO, &node) ||
	    !ask_own_port(port, UMAD_SM_ATTR_PORT_INFO, &info))
		return false;
	*state = (struct tg_local_state){
		.gid.prefix = mad_get_field64(info.smp.data, 0, IB_PORT_GID_PREFIX_F),
		.gid.guid = mad_get_field64(node.smp.data, 0, IB_NODE_PORT_GUID_F),
		.lid = mad_get_field(info.smp.data, 0, IB_PORT_LID_F),
		.sm_lid = mad_get_field(info.smp.data, 0, IB_PORT_SMLID_F),
		.sm_sl = mad_get_field(info.smp.data, 0, IB_PORT_SMSL_F),
		.pkey_index = state->pkey_index,
	};
	return true;
}

/* OpenSM asks every SM for its SMInfo, and without time-outs its sweep would wait for ever. */
static bool answer_sm_info(const struct tg_local *port, union tg_packet *mad)
{
	struct umad_smp *smp = &mad->smp;

	if (smp->mgmt_class == UMAD_CLASS_SUBN_ADM ||
	    be16toh(smp->attr_id) != UMAD_SM_ATTR_SM_INFO ||
	    (smp->method != UMAD_METHOD_GET && smp->method != UMAD_METHOD_SET))
		return false;

	smp->method = UMAD_METHOD_GET_RESP;
	if (smp->mgmt_class == UMAD_CLASS_SUBN_DIRECTED_ROUTE)
		smp->status = htobe16(UMAD_SMP_DIRECTION);
	mad_set_field64(smp->data, 0, IB_SMINFO_GUID_F, port->state.gid.guid);
	mad_set_field(smp->data, 0, IB_SMINFO_PRIO_F, 0);
	mad_set_field(smp->data, 0, IB_SMINFO_STATE_F, SM_NOT_ACTIVE);
	return true;
}

/* ibsim hands requests only to a client that calls itself an SM. */
bool tg_sim_claim(struct tg_local *port)
{
	char path[PATH_MAX];

	port->answer = answer_sm_info;
	tg_sim_read_state(port, &port->state); /* for the GUID in that answer */
	if (port->state.lid && port->state.lid == port->state.sm_lid)
		tg_note("on ibsim, Reports do not reach a listener at the SM's port; set SIM_HOST");
	if (umad_get_issm_path(port->ca, port->number, path, sizeof(path)) == 0)
		port->issm_fd = open(path, O_RDWR | O_CLOEXEC);
	if (port->issm_fd < 0)
		tg_note("cannot ask the simulator for Reports: %s", g_strerror(errno));
	return port->issm_fd >= 0;
}
