// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Usage: capture-transfer FILE CLASS DATA_LENGTH. Captures a transfer between two endpoints. */
#include <infiniband/umad_types.h>
#include <stdlib.h>
#include <string.h>

#include "rmpp/umad/capture.h"

#define SENDER_LID 7
#define RECEIVER_LID 9

static const struct ibrmpp_umad_path path = {
	.qpn = 1, .qkey = UMAD_QKEY, .lid = RECEIVER_LID, .sl = 3
};

static bool carry(struct ibrmpp_endpoint *from, struct ibrmpp_endpoint *to,
		  struct tg_capture *capture, bool outgoing)
{
	const struct ibrmpp_address source = { .qpn = 1,
					       .lid = outgoing ? SENDER_LID : RECEIVER_LID };
	struct ibrmpp_packet packet;
	bool any = false;

	while (ibrmpp_take_packet(from, &packet, 0) > 0) {
		tg_capture_add(capture, packet.mad, &path, outgoing);
		ibrmpp_feed(to, &source, packet.mad, sizeof(packet.mad), 0);
		any = true;
	}
	return any;
}

static int start(struct ibrmpp_endpoint *sender, uint8_t mgmt_class, size_t data_length)
{
	const struct ibrmpp_address to = { .qpn = 1, .lid = RECEIVER_LID };
	const struct umad_rmpp_packet head = {
		.mad_hdr.base_version = UMAD_BASE_VERSION,
		.mad_hdr.mgmt_class = mgmt_class,
		.mad_hdr.class_version = mgmt_class == UMAD_CLASS_SUBN_ADM ? 2 : 1,
		.mad_hdr.method = UMAD_METHOD_SEND,
		.rmpp_hdr.rmpp_rtime_flags = UMAD_RMPP_FLAG_ACTIVE,
	};
	size_t length = ibrmpp_header_size(mgmt_class) + data_length;
	uint8_t *message = calloc(1, length + sizeof(head));
	int error;

	if (!message)
		return -1;
	memcpy(message, &head, sizeof(head));
	error = ibrmpp_send(sender, &to, message, length, NULL, 0);
	free(message);
	return error;
}

int main(int argc, char **argv)
{
	struct ibrmpp_endpoint *sender, *receiver;
	struct tg_capture capture = { 0 };

	if (argc != 4 || ibrmpp_endpoint_new(&sender) || ibrmpp_endpoint_new(&receiver) ||
	    tg_capture_open(&capture, argv[1], SENDER_LID) ||
	    start(sender, strtoul(argv[2], NULL, 0), strtoul(argv[3], NULL, 0)))
		return EXIT_FAILURE;
	while (carry(sender, receiver, &capture, true))
		carry(receiver, sender, &capture, false);
	tg_capture_close(&capture);
	ibrmpp_endpoint_free(sender);
	ibrmpp_endpoint_free(receiver);
	return capture.error ? EXIT_FAILURE : EXIT_SUCCESS;
}
