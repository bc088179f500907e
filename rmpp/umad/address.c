// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* An address's route holds a struct ibrmpp_umad_path. All zeros is a valid one. */
#include <endian.h>
#include <errno.h>
#include <infiniband/umad_types.h>
#include <string.h>

#include "rmpp/umad/pkey.h"
#include "rmpp/umad/transport.h"

_Static_assert(sizeof(struct ibrmpp_umad_path) <= sizeof(((struct ibrmpp_address *)0)->route),
	       "a path must fit the route");

void ibrmpp_umad_make_address(struct ibrmpp_address *address, const struct ibrmpp_umad_path *path)
{
	*address = (struct ibrmpp_address){ .qpn = path->qpn, .lid = path->lid };
	memcpy(address->route, path, sizeof(*path));
}

void ibrmpp_umad_read_address(struct ibrmpp_umad_path *path, const struct ibrmpp_address *address)
{
	memcpy(path, address->route, sizeof(*path));
	path->qpn = address->qpn;
	path->lid = address->lid;
	if (!path->qkey)
		path->qkey = UMAD_QKEY;
}

void tg_address_to_umad(ib_mad_addr_t *umad, const struct ibrmpp_address *address)
{
	struct ibrmpp_umad_path path;

	ibrmpp_umad_read_address(&path, address);
	*umad = (ib_mad_addr_t){
		.qpn = htobe32(path.qpn),
		.qkey = htobe32(path.qkey),
		.lid = htobe16(path.lid),
		.sl = path.sl,
		.path_bits = path.path_bits,
		.grh_present = !!path.has_grh,
		.gid_index = path.gid_index,
		.hop_limit = path.hop_limit,
		.traffic_class = path.traffic_class,
		.flow_label = htobe32(path.flow_label),
		.pkey_index = path.pkey_index,
	};
	memcpy(umad->gid, path.gid, sizeof(path.gid));
}

/* Linux does not tell the sender's Q_Key, so replies carry that of QP1. */
void tg_address_from_umad(struct ibrmpp_address *address, const ib_mad_addr_t *umad)
{
	struct ibrmpp_umad_path path = {
		.qpn = be32toh(umad->qpn),
		.lid = be16toh(umad->lid),
		.pkey_index = umad->pkey_index,
		.sl = umad->sl,
		.path_bits = umad->path_bits,
	};

	if (umad->grh_present) {
		path.has_grh = 1;
		path.gid_index = umad->gid_index;
		path.hop_limit = umad->hop_limit;
		path.traffic_class = umad->traffic_class;
		path.flow_label = be32toh(umad->flow_label);
		memcpy(path.gid, umad->gid, sizeof(path.gid));
	}
	ibrmpp_umad_make_address(address, &path);
}

int ibrmpp_umad_sa_address(struct ibrmpp_umad *transport, struct ibrmpp_address *address)
{
	struct ibrmpp_umad_path path = { .qpn = 1 };
	umad_port_t port;

	if (umad_get_port(transport->ca, transport->port, &port) < 0)
		return -ENODEV;
	path.lid = port.sm_lid;
	path.sl = port.sm_sl;
	path.pkey_index = tg_default_pkey_index(&port);
	umad_release_port(&port);
	if (!path.lid)
		return -ENETDOWN;
	ibrmpp_umad_make_address(address, &path);
	return 0;
}
