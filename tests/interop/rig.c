// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tests/interop/rig.h"

#include <arpa/inet.h>
#include <errno.h>
#include <infiniband/umad.h>
#include <infiniband/umad_types.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define OWN_ADDRESS "fd00::1" /* as in init.sh */
#define GIDS 16
#define OUI 0x001405
#define RMPP_HEADER_END 36
#define RMPP_TYPE_DATA 1

void rig_fail(const char *file, int line, const char *condition)
{
	printf("FAIL: %s:%d: %s (errno %d)\n", file, line, condition, errno);
	exit(EXIT_FAILURE);
}

static bool is_vendor(uint8_t mgmt_class)
{
	return mgmt_class >= UMAD_CLASS_VENDOR_RANGE2_START;
}

static uint8_t class_version(uint8_t mgmt_class)
{
	return mgmt_class == UMAD_CLASS_SUBN_ADM ? 2 : 1;
}

static bool has_gid(int index, const uint8_t gid[16])
{
	char path[80], text[INET6_ADDRSTRLEN] = "";
	uint8_t found[16];
	FILE *file;
	bool same;

	snprintf(path, sizeof(path), "/sys/class/infiniband/rxe0/ports/1/gids/%d", index);
	file = fopen(path, "r");
	REQUIRE(file);
	same = fscanf(file, "%45s", text) == 1 && inet_pton(AF_INET6, text, found) == 1 &&
	       !memcmp(found, gid, sizeof(found));
	fclose(file);
	return same;
}

static void find_self(struct ibrmpp_address *address)
{
	struct ibrmpp_umad_path path = { .qpn = 1, .has_grh = 1, .hop_limit = 64 };

	inet_pton(AF_INET6, OWN_ADDRESS, path.gid);
	while (!has_gid(path.gid_index, path.gid))
		REQUIRE(++path.gid_index < GIDS);
	ibrmpp_umad_make_address(address, &path);
}

/* A transport opens its port or is given one; the SA class tries the second way. */
static void open_ours(struct rig *rig, const struct ibrmpp_umad_options *options)
{
	long methods[16 / sizeof(long)] = { 1L << METHOD_TO_US };
	int agent;

	if (options->mgmt_class != UMAD_CLASS_SUBN_ADM) {
		rig->lent_port = -1;
		REQUIRE(ibrmpp_umad_open(&rig->ours, options) == 0);
		return;
	}
	rig->lent_port = umad_open_port(options->ca, options->port);
	agent = umad_register(rig->lent_port, options->mgmt_class,
			      class_version(options->mgmt_class), 0, methods);
	REQUIRE(ibrmpp_umad_attach(&rig->ours, options, rig->lent_port, agent) == 0);
}

void rig_open(struct rig *rig, uint8_t mgmt_class)
{
	const struct ibrmpp_umad_options options = {
		.ca = "rxe0",
		.port = 1,
		.mgmt_class = mgmt_class,
		.oui = OUI,
		.methods = { 1 << METHOD_TO_US },
	};
	struct umad_reg_attr attr = {
		.mgmt_class = mgmt_class,
		.mgmt_class_version = class_version(mgmt_class),
		.method_mask = { 1 << METHOD_TO_LINUX },
		.oui = OUI,
		.rmpp_version = UMAD_RMPP_VERSION,
	};
	uint32_t agent;

	*rig = (struct rig){ .mgmt_class = mgmt_class };
	find_self(&rig->self);
	open_ours(rig, &options);
	rig->linux_port = umad_open_port(options.ca, options.port);
	REQUIRE(rig->linux_port >= 0);
	REQUIRE(umad_register2(rig->linux_port, &attr, &agent) == 0);
	rig->linux_agent = (int)agent;
}

void rig_close(struct rig *rig)
{
	REQUIRE(ibrmpp_umad_transmit_error(rig->ours) == 0);
	ibrmpp_umad_close(rig->ours);
	if (rig->lent_port >= 0) {
		REQUIRE(umad_unregister(rig->lent_port, 0) == 0);
		umad_close_port(rig->lent_port);
	}
	umad_close_port(rig->linux_port);
}

struct message message_new(const struct rig *rig, uint8_t method, uint64_t tid, int data_length)
{
	static uint32_t noise = 1;
	const struct umad_rmpp_packet head = {
		.mad_hdr.base_version = UMAD_BASE_VERSION,
		.mad_hdr.mgmt_class = rig->mgmt_class,
		.mad_hdr.class_version = class_version(rig->mgmt_class),
		.mad_hdr.method = method,
		.mad_hdr.tid = htobe64(tid),
		.mad_hdr.attr_id = htobe16(0x11),
		.mad_hdr.attr_mod = htobe32(0x01020304),
		.rmpp_hdr.rmpp_rtime_flags = data_length == PLAIN ? 0 : UMAD_RMPP_FLAG_ACTIVE,
	};
	const uint8_t oui[] = { 0, OUI >> 16, (OUI >> 8) & 0xff, OUI & 0xff };
	struct message message = { .length = IBRMPP_MAD_SIZE };

	if (data_length != PLAIN)
		message.length = ibrmpp_header_size(rig->mgmt_class) + data_length;
	message.bytes = malloc(message.length);
	REQUIRE(message.bytes);
	for (size_t i = 0; i < message.length; i++) {
		noise = noise * 1664525 + 1013904223;
		message.bytes[i] = noise >> 24;
	}
	memcpy(message.bytes, &head, RMPP_HEADER_END);
	if (is_vendor(rig->mgmt_class))
		memcpy(message.bytes + RMPP_HEADER_END, oui, sizeof(oui));
	return message;
}

uint64_t message_tid(const void *bytes)
{
	return be64toh(((const struct umad_hdr *)bytes)->tid);
}

static void adopt_tid(struct message *expected, const void *bytes)
{
	if (!(((const struct umad_hdr *)bytes)->method & METHOD_RESPONSE))
		memcpy(expected->bytes + offsetof(struct umad_hdr, tid),
		       (const uint8_t *)bytes + offsetof(struct umad_hdr, tid), sizeof(uint32_t));
}

void message_expect(struct message *expected, const void *bytes, size_t length)
{
	REQUIRE(length == expected->length);
	adopt_tid(expected, bytes);
	REQUIRE(!memcmp(bytes, expected->bytes, sizeof(struct umad_hdr)));
	REQUIRE(!memcmp((const uint8_t *)bytes + RMPP_HEADER_END, expected->bytes + RMPP_HEADER_END,
			length - RMPP_HEADER_END));
}

void linux_send(struct rig *rig, const struct message *message, int timeout)
{
	ib_user_mad_t *umad = calloc(1, umad_size() + message->length);
	struct ibrmpp_umad_path path;

	REQUIRE(umad);
	ibrmpp_umad_read_address(&path, &rig->self);
	umad_set_addr(umad, 0, 1, 0, (int)UMAD_QKEY);
	umad->addr.grh_present = 1;
	umad->addr.gid_index = path.gid_index;
	umad->addr.hop_limit = path.hop_limit;
	memcpy(umad->addr.gid, path.gid, sizeof(path.gid));
	memcpy(umad_get_mad(umad), message->bytes, message->length);
	REQUIRE(umad_send(rig->linux_port, rig->linux_agent, umad, (int)message->length, timeout,
			  0) == 0);
	free(umad);
}

void linux_expect(struct rig *rig, struct message *expected)
{
	uint64_t end = ibrmpp_umad_now() + PATIENCE;
	int length = (int)expected->length + IBRMPP_MAD_SIZE;
	void *umad = calloc(1, umad_size() + length);
	struct ibrmpp_event event;

	REQUIRE(umad);
	do {
		int result = ibrmpp_umad_wait(rig->ours, &event, 1);

		REQUIRE(result >= 0 && ibrmpp_umad_now() < end);
		if (result) {
			REQUIRE(event.type == IBRMPP_EVENT_SENT);
			free(event.message);
		}
	} while (umad_poll(rig->linux_port, 0) != 0);
	REQUIRE(umad_recv(rig->linux_port, umad, &length, 0) >= 0);
	REQUIRE(umad_status(umad) == 0);
	message_expect(expected, umad_get_mad(umad), length);
	free(umad);
}

/* Returns whether it was a segment. Nothing is lost here, so each must come once and in order. */
static bool compare_segment(struct message *expected, const void *mad, uint32_t number)
{
	const struct umad_rmpp_packet *packet = mad;
	uint8_t ours[IBRMPP_MAD_SIZE];

	if (!ibrmpp_is_active(mad, IBRMPP_MAD_SIZE) || packet->rmpp_hdr.rmpp_type != RMPP_TYPE_DATA)
		return false;
	adopt_tid(expected, mad);
	REQUIRE(ibrmpp_segment(ours, expected->bytes, expected->length, number) >= 0);
	REQUIRE(!memcmp(mad, ours, sizeof(ours)));
	return true;
}

struct ibrmpp_address ours_expect(struct rig *rig, enum ibrmpp_event_type type,
				  struct message *expected)
{
	void *umad = calloc(1, umad_size() + IBRMPP_MAD_SIZE);
	struct ibrmpp_event event;
	int segments = 0;

	REQUIRE(umad);
	while (!ibrmpp_umad_take_event(rig->ours, &event)) {
		int length = IBRMPP_MAD_SIZE;

		REQUIRE(umad_recv(ibrmpp_umad_fd(rig->ours), umad, &length, PATIENCE) >= 0);
		if (!umad_status(umad))
			segments += compare_segment(expected, umad_get_mad(umad), segments + 1);
		REQUIRE(ibrmpp_umad_feed(rig->ours, umad, length) >= 0);
	}
	REQUIRE(event.type == type);
	if (ibrmpp_is_active(expected->bytes, expected->length))
		REQUIRE(segments == ibrmpp_segment_count(expected->bytes, expected->length));
	message_expect(expected, event.message, event.length);
	rig->segments += segments;
	free(event.message);
	free(umad);
	return event.peer;
}
