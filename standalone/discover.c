// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "standalone/discover.h"

#include <infiniband/ibnetdisc.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

#include "trap/text.h"

#define WINDOW 16 /* VL15 has no flow control, so more would be dropped */
#define TIMEOUT_MS 200
#define RETRIES 3

/* In PortInfo's two masks of capabilities. */
#define IS_SM (1 << 1)
#define HAS_EXTENDED_SPEEDS (1 << 14)
#define HAS_MASK_2 (1 << 15)
#define HAS_EXTENDED_INFO (1 << 1)

/* Each is followed by its ports, from 0. One with no ports ends the result. */
struct found_node {
	uint8_t info[IB_SMP_DATA_SIZE];
	char description[IB_SMP_DATA_SIZE + 1];
	uint8_t last_port;
};

struct found_port {
	uint64_t guid; /* 0 if it was not found */
	struct tg_port_id peer;
	bool origin;
	struct tg_subnet_reading reading;
};

static uint64_t guid_of(ibnd_port_t *port)
{
	return port->node->type == IB_NODE_SWITCH ?
		       mad_get_field64(port->node->info, 0, IB_NODE_PORT_GUID_F) :
		       port->guid;
}

static void write_port(const ibnd_fabric_t *fabric, const ibnd_node_t *node, int number)
{
	ibnd_port_t *port = node->ports[number];
	struct found_port found;

	memset(&found, 0, sizeof(found));
	found.origin = node == fabric->from_node &&
		       number == (node->type == IB_NODE_SWITCH ? 0 : fabric->from_portnum);
	if (port) {
		found.guid = guid_of(port);
		memcpy(&found.reading.info, port->info, sizeof(found.reading.info));
		memcpy(found.reading.vendor_info, port->ext_info,
		       sizeof(found.reading.vendor_info));
	}
	if (port && port->remoteport && port->remoteport->remoteport == port) {
		found.peer.guid = guid_of(port->remoteport);
		found.peer.number = port->remoteport->portnum;
	}
	fwrite(&found, sizeof(found), 1, stdout);
}

static void write_fabric(const ibnd_fabric_t *fabric)
{
	for (const ibnd_node_t *node = fabric->nodes; node; node = node->next) {
		struct found_node found = { .last_port = MIN(node->numports, UINT8_MAX - 1) };

		if (!found.last_port)
			continue;
		memcpy(found.info, node->info, sizeof(found.info));
		memcpy(found.description, node->nodedesc, sizeof(found.description) - 1);
		fwrite(&found, sizeof(found), 1, stdout);
		for (int number = 0; number <= found.last_port; number++)
			write_port(fabric, node, number);
	}
	fwrite(&(struct found_node){ 0 }, sizeof(struct found_node), 1, stdout);
}

int tg_discover_main(void)
{
	struct ibnd_config config = { .max_smps = WINDOW,
				      .timeout_ms = TIMEOUT_MS,
				      .retries = RETRIES,
				      .flags = IBND_CONFIG_MLX_EPI };
	struct tg_discover_request request;
	ibnd_fabric_t *fabric;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	if (fread(&request, sizeof(request), 1, stdin) != 1)
		return EXIT_FAILURE;
	request.ca[sizeof(request.ca) - 1] = '\0';
	config.mkey = request.m_key;
	fabric = ibnd_discover_fabric(request.ca, request.port, NULL, &config);
	rewind(stdout); /* the library prints some of its complaints there */
	if (fabric)
		write_fabric(fabric);
	ibnd_destroy_fabric(fabric);
	return fabric && !fflush(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* For the port that has the LID. */
static void decode_end_port(struct tg_subnet_port *port)
{
	uint8_t *info = port->reading->info.bytes;
	const uint32_t capabilities = mad_get_field(info, 0, IB_PORT_CAPMASK_F);
	const uint32_t lid = mad_get_field(info, 0, IB_PORT_LID_F);

	port->lid = lid <= IB_MAX_UCAST_LID ? lid : 0;
	port->lmc = mad_get_field(info, 0, IB_PORT_LMC_F);
	port->has_sm = capabilities & IS_SM;
	port->extended_speeds = capabilities & HAS_EXTENDED_SPEEDS;
	port->extended_info = capabilities & HAS_MASK_2 &&
			      mad_get_field(info, 0, IB_PORT_CAPMASK2_F) & HAS_EXTENDED_INFO;
}

static void take_port(struct tg_subnet_port *port, const struct found_port *found)
{
	const struct tg_port_info *info = &found->reading.info;
	bool extended;

	port->reading = g_new(struct tg_subnet_reading, 1);
	*port->reading = found->reading;
	if (tg_subnet_end_port(port) == port) {
		port->guid = found->guid;
		decode_end_port(port);
	}
	extended = tg_subnet_end_port(port)->extended_speeds;
	port->state = tg_port_info_state(info);
	port->disabled = tg_port_info_is_disabled(info);
	if (port->state > TG_PORT_DOWN && !(extended && tg_training_lacks_extended(info)))
		port->training = tg_training_of_port(info, extended, found->reading.vendor_info);
}

/* Adds each port and its peer's id to `peers`. */
static bool take_node(struct tg_subnet *subnet, struct found_node *found, FILE *result,
		      GArray *peers)
{
	const bool is_switch = mad_get_field(found->info, 0, IB_NODE_TYPE_F) == IB_NODE_SWITCH;
	struct tg_subnet_node *node =
		tg_subnet_add(subnet, is_switch ? TG_NODE_SWITCH : TG_NODE_HOST, found->last_port);
	struct found_port port;

	node->guid = mad_get_field64(found->info, 0, IB_NODE_GUID_F);
	node->system_guid = mad_get_field64(found->info, 0, IB_NODE_SYSTEM_GUID_F);
	node->vendor = mad_get_field(found->info, 0, IB_NODE_VENDORID_F);
	if (is_switch)
		node->ports[0].guid = mad_get_field64(found->info, 0, IB_NODE_PORT_GUID_F);
	tg_text_clean(node->name, sizeof(node->name), found->description);
	for (unsigned int number = 0; number <= node->last_port; number++) {
		if (fread(&port, sizeof(port), 1, result) != 1)
			return false;
		if (port.guid)
			take_port(&node->ports[number], &port);
		subnet->origin = port.origin ? &node->ports[number] : subnet->origin;
		g_array_append_val(peers, port.peer);
	}
	return true;
}

/* A port that has not given its PortInfo is as far as its peer. */
static void link_ports(struct tg_subnet *subnet, const GArray *peers)
{
	guint next = 0;

	TG_EACH_SUBNET_NODE (subnet, node)
		for (unsigned int number = 0; number <= node->last_port; number++) {
			struct tg_subnet_port *port = &node->ports[number];
			struct tg_subnet_port *peer = tg_subnet_find(
				subnet, g_array_index(peers, struct tg_port_id, next++));

			if (!peer || peer == port || peer->peer || port->peer || !number ||
			    !peer->number)
				continue;
			port->peer = peer;
			peer->peer = port;
			port->state = port->state ?: peer->state;
			peer->state = peer->state ?: port->state;
		}
}

struct tg_subnet *tg_discover_read(FILE *result)
{
	g_autoptr(GArray) peers = g_array_new(FALSE, FALSE, sizeof(struct tg_port_id));
	struct tg_subnet *subnet = tg_subnet_new();
	struct found_node found;

	while (fread(&found, sizeof(found), 1, result) == 1) {
		if (found.last_port && take_node(subnet, &found, result, peers))
			continue;
		if (found.last_port || !subnet->origin)
			break;
		tg_subnet_index(subnet);
		link_ports(subnet, peers);
		tg_subnet_find_entrances(subnet);
		return subnet;
	}
	tg_subnet_free(subnet);
	return NULL;
}
