// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/umad.h"

#include <errno.h>
#include <fcntl.h>
#include <infiniband/umad.h>
#include <infiniband/umad_types.h>
#include <poll.h>

#include "plugin/osm/vendor.h"
#include "rmpp/umad/pkey.h"
#include "service/clock.h"
#include "service/inband/request.h"

#define RAW_SEGMENTS 0 /* as an RMPP version: the kernel's RMPP could not be paced */
#define SMP_TIMEOUT_MS 200

_Static_assert(sizeof(ib_mad_addr_t) <= sizeof(((struct ibrmpp_address *)0)->route),
	       "an address must fit the route");

int tg_umad_open(struct tg_umad *port, osm_opensm_t *osm)
{
	uint8_t oui[3] = { TG_INBAND_OUI >> 16, TG_INBAND_OUI >> 8 & 0xff, TG_INBAND_OUI & 0xff };
	long methods[16 / sizeof(long)] = { 1L << TG_INBAND_GET };
	const umad_port_t *own = &tg_vendor_tail(osm->p_vendor)->umad_port;

	*port = (struct tg_umad){ .osm = osm, .id = umad_open_port(own->ca_name, own->portnum) };
	if (port->id < 0)
		return -port->id;
	fcntl(umad_get_fd(port->id), F_SETFD, FD_CLOEXEC);
	port->agent = umad_register_oui(port->id, TG_INBAND_CLASS, RAW_SEGMENTS, oui, methods);
	port->sa_agent = umad_register(port->id, TG_SA_CLASS, TG_SA_VERSION, 0, NULL);
	port->smp_agent = umad_register(port->id, IB_MCLASS_SUBN_DIR, 1, 0, NULL);
	if (port->agent >= 0 && port->sa_agent >= 0 && port->smp_agent >= 0)
		return 0;
	tg_umad_close(port);
	return port->agent < 0 ? EADDRINUSE : -MIN(port->sa_agent, port->smp_agent);
}

void tg_umad_close(const struct tg_umad *port)
{
	umad_close_port(port->id);
}

/* ppoll(), since the simulator replaces poll(). */
void tg_umad_wait(const struct tg_umad *port, int wake_fd, tg_time deadline)
{
	const tg_time span = tg_since(deadline, tg_now());
	const struct timespec limit = { (time_t)(span / TG_SEC), (long)(span % TG_SEC) };
	struct pollfd fds[] = { { umad_get_fd(port->id), POLLIN, 0 }, { wake_fd, POLLIN, 0 } };

	ppoll(fds, 2, deadline == TG_NEVER ? NULL : &limit, NULL);
}

static void set_address(struct ibrmpp_address *address, const ib_mad_addr_t *umad)
{
	*address =
		(struct ibrmpp_address){ .qpn = cl_ntoh32(umad->qpn), .lid = cl_ntoh16(umad->lid) };
	memcpy(address->route, umad, sizeof(*umad));
}

struct tg_own_port tg_umad_read_port(osm_opensm_t *osm)
{
	const umad_port_t *own = &tg_vendor_tail(osm->p_vendor)->umad_port;
	struct tg_own_port state = { 0 };
	umad_port_t present;

	if (umad_get_port(own->ca_name, own->portnum, &present) < 0)
		return state;
	state.lid = present.base_lid;
	state.pkey_index = tg_default_pkey_index(&present);
	umad_release_port(&present);
	return state;
}

static void read_master(const struct tg_umad *port, ib_smp_t *smp, struct tg_arrival *arrival)
{
	const ib_port_info_t *info = ib_smp_get_payload_ptr(smp);

	if (ib_smp_get_status(smp) || !info->master_sm_base_lid ||
	    info->master_sm_base_lid == info->base_lid)
		return;
	arrival->kind = TG_ARRIVED_MASTER;
	set_address(&arrival->from,
		    &(ib_mad_addr_t){ .qpn = CL_HTON32(1),
				      .lid = info->master_sm_base_lid,
				      .sl = ib_port_info_get_master_smsl(info),
				      .pkey_index = tg_umad_read_port(port->osm).pkey_index });
}

int tg_umad_receive(const struct tg_umad *port, struct tg_arrival *arrival)
{
	union tg_umad_buffer buffer = { .words = { 0 } };
	int length = IBRMPP_MAD_SIZE, agent;

	errno = 0;
	agent = umad_recv(port->id, &buffer, &length, 0);
	arrival->kind = TG_ARRIVED_NOTHING;
	if (agent < 0)
		return errno ? errno : EIO;
	if (buffer.umad.status)
		return 0;
	if (agent == port->smp_agent) {
		read_master(port, umad_get_mad(&buffer), arrival);
		return 0;
	}
	arrival->kind = TG_ARRIVED_MAD;
	arrival->length = length;
	set_address(&arrival->from, &buffer.umad.addr);
	memcpy(arrival->mad, umad_get_mad(&buffer), IBRMPP_MAD_SIZE);
	return 0;
}

void tg_umad_transmit(const struct tg_umad *port, const struct ibrmpp_packet *packet)
{
	union tg_umad_buffer buffer = { .words = { 0 } };
	const ib_mad_t *header = umad_get_mad(&buffer);

	memcpy(&buffer.umad.addr, packet->to.route, sizeof(buffer.umad.addr));
	buffer.umad.addr.qkey = cl_hton32(UMAD_QKEY); /* Linux does not tell the sender's */
	memcpy(umad_get_mad(&buffer), packet->mad, IBRMPP_MAD_SIZE);
	umad_send(port->id, header->mgmt_class == TG_SA_CLASS ? port->sa_agent : port->agent,
		  &buffer, IBRMPP_MAD_SIZE, (int)packet->response_time, 0);
}

void tg_umad_ask_for_master(struct tg_umad *port)
{
	static const uint8_t no_path[IB_SUBNET_PATH_HOPS_MAX];
	union tg_umad_buffer buffer = { .words = { 0 } };

	ib_smp_init_new(umad_get_mad(&buffer), IB_MAD_METHOD_GET, cl_hton64(++port->tid),
			IB_MAD_ATTR_PORT_INFO, 0, 0, port->osm->subn.opt.m_key, no_path,
			IB_LID_PERMISSIVE, IB_LID_PERMISSIVE);
	buffer.umad.addr.lid = IB_LID_PERMISSIVE;
	umad_send(port->id, port->smp_agent, &buffer, IBRMPP_MAD_SIZE, SMP_TIMEOUT_MS, 0);
}
