// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A transport's life, and its settings. */
#include <errno.h>
#include <infiniband/umad_sa.h>
#include <infiniband/umad_types.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "rmpp/umad/simulator.h"
#include "rmpp/umad/transport.h"

#define METHODS 128
#define LONG_BITS (sizeof(long) * CHAR_BIT)
#define LARGEST_OUI 0xffffff
#define RAW_SEGMENTS 0 /* as an RMPP version */

static bool has_oui(uint8_t mgmt_class)
{
	return mgmt_class >= UMAD_CLASS_VENDOR_RANGE2_START &&
	       mgmt_class <= UMAD_CLASS_VENDOR_RANGE2_END;
}

static int check(const struct ibrmpp_umad_options *options)
{
	if (ibrmpp_header_size(options->mgmt_class) < 0)
		return -EPROTONOSUPPORT;
	if (options->flags & ~IBRMPP_UMAD_ALLOW_TRUNCATION)
		return -EINVAL;
	/* Nothing in a MAD shows that umad2sim has replaced its end by stale memory. */
	if (tg_is_plain_simulator() && !(options->flags & IBRMPP_UMAD_ALLOW_TRUNCATION))
		return -ENOTSUP;
	return 0;
}

static int find_port(struct ibrmpp_umad *transport, const struct ibrmpp_umad_options *options)
{
	umad_port_t port;

	if (options->port < 0 || options->port >= UMAD_CA_MAX_PORTS || umad_init() < 0 ||
	    umad_get_port(options->ca, options->port, &port) < 0)
		return -ENODEV;
	memcpy(transport->ca, port.ca_name, sizeof(transport->ca) - 1);
	transport->port = port.portnum;
	umad_release_port(&port);
	return 0;
}

static int create(struct ibrmpp_umad **result, const struct ibrmpp_umad_options *options)
{
	struct ibrmpp_umad *transport;
	int error = check(options);

	*result = NULL;
	if (error)
		return error;
	transport = calloc(1, sizeof(*transport));
	if (!transport)
		return -ENOMEM;
	transport->mgmt_class = options->mgmt_class;
	transport->truncated = tg_is_plain_simulator();
	error = find_port(transport, options);
	if (!error)
		error = ibrmpp_endpoint_new(&transport->endpoint);
	if (error)
		free(transport);
	else
		*result = transport;
	return error;
}

/* The older calls come first, since umad2sim has no umad_register2(). */
static int register_agent(int port_id, const struct ibrmpp_umad_options *options)
{
	uint8_t oui[3] = { options->oui >> 16, options->oui >> 8, options->oui };
	struct umad_reg_attr attr = {
		.mgmt_class = options->mgmt_class,
		.mgmt_class_version = options->class_version,
		.method_mask = { options->methods[0], options->methods[1] },
		.oui = options->oui,
		.rmpp_version = RAW_SEGMENTS,
	};
	long mask[METHODS / LONG_BITS] = { 0 };
	uint32_t agent;
	int error;

	for (size_t i = 0; i < METHODS / LONG_BITS; i++)
		mask[i] = (long)(options->methods[i * LONG_BITS / 64] >> (i * LONG_BITS % 64));
	if (!attr.mgmt_class_version)
		attr.mgmt_class_version =
			attr.mgmt_class == UMAD_CLASS_SUBN_ADM ? UMAD_SA_CLASS_VERSION : 1;
	if (!has_oui(attr.mgmt_class))
		return umad_register(port_id, attr.mgmt_class, attr.mgmt_class_version,
				     RAW_SEGMENTS, mask);
	if (attr.mgmt_class_version == 1)
		return umad_register_oui(port_id, attr.mgmt_class, RAW_SEGMENTS, oui, mask);
	error = umad_register2(port_id, &attr, &agent);
	return error ? -abs(error) : (int)agent;
}

static int open_port(struct ibrmpp_umad *transport, const struct ibrmpp_umad_options *options)
{
	errno = 0;
	transport->port_id = umad_open_port(transport->ca, transport->port);
	if (transport->port_id < 0)
		return errno == EACCES ? -EACCES : transport->port_id;
	transport->owns_port = true;
	transport->agent_id = register_agent(transport->port_id, options);
	return transport->agent_id < 0 ? transport->agent_id : 0;
}

int ibrmpp_umad_open(struct ibrmpp_umad **transport, const struct ibrmpp_umad_options *options)
{
	int error;

	*transport = NULL;
	if (has_oui(options->mgmt_class) && (!options->oui || options->oui > LARGEST_OUI))
		return -EINVAL;
	error = create(transport, options);
	if (!error)
		error = open_port(*transport, options);
	if (error) {
		ibrmpp_umad_close(*transport);
		*transport = NULL;
	}
	return error;
}

int ibrmpp_umad_attach(struct ibrmpp_umad **transport, const struct ibrmpp_umad_options *options,
		       int port_id, int agent_id)
{
	int error;

	*transport = NULL;
	if (port_id < 0 || agent_id < 0)
		return -EBADF;
	error = create(transport, options);
	if (error)
		return error;
	(*transport)->port_id = port_id;
	(*transport)->agent_id = agent_id;
	return 0;
}

void ibrmpp_umad_close(struct ibrmpp_umad *transport)
{
	if (!transport)
		return;
	if (transport->owns_port) {
		if (transport->agent_id >= 0)
			umad_unregister(transport->port_id, transport->agent_id);
		umad_close_port(transport->port_id);
	}
	tg_wire_clear(transport);
	tg_capture_close(&transport->capture);
	ibrmpp_endpoint_free(transport->endpoint);
	free(transport);
}

struct ibrmpp_endpoint *ibrmpp_umad_endpoint(struct ibrmpp_umad *transport)
{
	return transport->endpoint;
}

int ibrmpp_umad_fd(const struct ibrmpp_umad *transport)
{
	return umad_get_fd(transport->port_id);
}

int ibrmpp_umad_capture(struct ibrmpp_umad *transport, const char *path)
{
	uint16_t lid = 0;
	umad_port_t port;

	tg_capture_close(&transport->capture);
	if (!path)
		return 0;
	if (umad_get_port(transport->ca, transport->port, &port) == 0) {
		lid = port.base_lid;
		umad_release_port(&port);
	}
	return tg_capture_open(&transport->capture, path, lid);
}

int ibrmpp_umad_capture_error(const struct ibrmpp_umad *transport)
{
	return transport->capture.error;
}
