// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * An example: prints the SA's NodeRecord table, and captures the exchange if given a file name.
 *
 *	cc -o list-nodes list-nodes.c $(pkg-config --cflags --libs libibrmpp-umad)
 */
#include <ctype.h>
#include <endian.h>
#include <errno.h>
#include <ibrmpp-umad.h>
#include <infiniband/umad_sa.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SA_HEADER offsetof(struct umad_sa_packet, data)

struct __attribute__((packed)) node_record {
	uint16_t lid, reserved;
	uint8_t versions_type_ports[4];
	uint64_t system_guid, node_guid, port_guid;
	uint8_t rest_of_node_info[12];
	unsigned char description[64];
};

static int fail(const char *what, int error)
{
	fprintf(stderr, "list-nodes: %s: %s\n", what, strerror(-error));
	return EXIT_FAILURE;
}

static void print_node(const struct node_record *node)
{
	printf("%u 0x%016" PRIx64 " ", be16toh(node->lid), be64toh(node->port_guid));
	for (size_t i = 0; i < sizeof(node->description) && node->description[i]; i++)
		putchar(isprint(node->description[i]) ? node->description[i] : '?');
	putchar('\n');
}

static int print_table(const uint8_t *message, size_t length)
{
	struct umad_sa_packet sa;
	size_t stride;

	memcpy(&sa, message, SA_HEADER);
	if (sa.mad_hdr.status)
		return fail("the SA refused", -EREMOTEIO);
	stride = be16toh(sa.attr_offset) * 8;
	if (length > SA_HEADER && stride < sizeof(struct node_record))
		return fail("the records are too short", -EPROTO);
	for (size_t at = SA_HEADER; at + sizeof(struct node_record) <= length; at += stride)
		print_node((const struct node_record *)(message + at));
	return EXIT_SUCCESS;
}

static int list_nodes(struct ibrmpp_umad *transport)
{
	const struct ibrmpp_send_options options = { .response_time = 2000, .retries = 3 };
	const struct umad_sa_packet request = {
		.mad_hdr.base_version = UMAD_BASE_VERSION,
		.mad_hdr.mgmt_class = UMAD_CLASS_SUBN_ADM,
		.mad_hdr.class_version = UMAD_SA_CLASS_VERSION,
		.mad_hdr.method = UMAD_SA_METHOD_GET_TABLE,
		.mad_hdr.tid = htobe64((uint32_t)ibrmpp_umad_now()),
		.mad_hdr.attr_id = htobe16(UMAD_SA_ATTR_NODE_REC),
	};
	struct ibrmpp_event event = { .message = NULL };
	struct ibrmpp_address sa;
	int result = ibrmpp_umad_sa_address(transport, &sa);

	if (!result)
		result = ibrmpp_umad_send(transport, &sa, &request, sizeof(request), &options);
	if (result)
		return fail("cannot ask the SA", result);
	do {
		free(event.message);
		result = ibrmpp_umad_wait(transport, &event, -1);
		if (result < 0)
			return fail("cannot read from the port", result);
	} while (event.type != IBRMPP_EVENT_RESPONSE && event.type != IBRMPP_EVENT_FAILED);

	result = event.error ? fail("no table", event.error) :
			       print_table(event.message, event.length);
	free(event.message);
	return result;
}

int main(int argc, char **argv)
{
	const struct ibrmpp_umad_options options = { .mgmt_class = UMAD_CLASS_SUBN_ADM };
	struct ibrmpp_umad *transport;
	int status, error = ibrmpp_umad_open(&transport, &options);

	if (error == -ENOTSUP)
		return fail("ibsim needs libibsim-rmpp.so preloaded", error);
	if (error)
		return fail("cannot open a port", error);
	if (argc > 1 && (error = ibrmpp_umad_capture(transport, argv[1])))
		fail("no capture", error);
	status = list_nodes(transport);
	if (!error && (error = ibrmpp_umad_capture_error(transport)))
		fail("the capture ended early", error);
	ibrmpp_umad_close(transport);
	return status;
}
