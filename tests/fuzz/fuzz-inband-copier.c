// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * All that a standby reads: the input changes a good answer, which reaches the copier by RMPP, and
 * the headers of its segments. Whatever is merged can be stored, and loaded again.
 */
#include "cable/ledger.h"
#include "record/state.h"
#include "service/inband/copier.h"
#include "service/inband/copy.h"
#include "service/inband/server.h"
#include "tests/fuzz/row.h"
#include "tests/unit/sample-record.h"

#define ROUNDS 3
#define NOW ((tg_time)1 << 62)
#define ROOM (2 * TG_COPY_LEAST_ROOM)

static const struct ibrmpp_address master = { .qpn = 1, .lid = 1 };

static void merge(void *ledger, struct tg_merge *merge)
{
	struct tg_event event;

	while (tg_ledger_merge(ledger, merge, NOW))
		while (tg_ledger_take_event(ledger, &event))
			require_clean(event.detail, sizeof(event.detail));
}

static void outcome(G_GNUC_UNUSED void *ledger, uint16_t lid, enum tg_copy_outcome outcome,
		    const char *failure, G_GNUC_UNUSED tg_time asked_at)
{
	require(lid == master.lid && !failure == (outcome == TG_COPY_TAKEN));
}

/* Of a few ports, so that the records contradict each other and those before. */
static size_t write_answer(struct input *input, const uint8_t *mad, uint8_t *message)
{
	struct tg_inband_request request;
	TG_SNAPSHOT(snapshot);
	size_t length;

	require(tg_inband_parse_request(&request, mad, IBRMPP_MAD_SIZE) == TG_INBAND_REQUEST);
	for (int left = next_byte(input) % 4; left; left--) {
		struct tg_record record = sample;
		const uint8_t bits = next_byte(input);

		record.end.port.id = (struct tg_port_id){ 1 + bits % 2, 1 };
		record.peer.port.id = (struct tg_port_id){ bits / 2 % 4, 2 };
		record.wanted = bits >> 3 & 1;
		record.seen = bits >> 4 & 1;
		record.admin.side = bits >> 5 & 1;
		record.admin.version = tg_versions_next(&snapshot.versions, bits >> 6);
		g_array_append_val(snapshot.records, record);
	}
	tg_inband_make_answer(message, &request, TG_INBAND_OK);
	length = TG_INBAND_HEADERS + tg_copy_write(message + TG_INBAND_HEADERS, ROOM, &snapshot,
						   NOW / 4, &request.digests);
	for (int left = next_byte(input) % 8; left; left--) {
		const size_t at = (next_byte(input) << 8 | next_byte(input)) % length;

		message[at] = next_byte(input);
	}
	return MAX(TG_INBAND_HEADERS,
		   length - MIN(length, next_byte(input) / 128 * next_byte(input)));
}

static void answer(struct input *input, struct tg_copier *copier, tg_time now)
{
	static uint8_t message[TG_INBAND_HEADERS + ROOM];
	struct ibrmpp_endpoint *endpoint;
	struct ibrmpp_packet packet;

	if (!tg_copier_take(copier, &packet, now))
		return;
	if (packet.mad[1] == TG_SA_CLASS) { /* whether the master is up at all */
		packet.mad[3] |= 0x80;
		packet.mad[5] = next_byte(input);
		tg_copier_feed(copier, &master, packet.mad, sizeof(packet.mad), now);
		return;
	}
	require(!ibrmpp_endpoint_new(&endpoint));
	ibrmpp_send(endpoint, &master, message, write_answer(input, packet.mad, message), NULL, 0);
	while (ibrmpp_take_packet(endpoint, &packet, 0) > 0) {
		const uint8_t at = next_byte(input);

		if (at >= 256 - TG_INBAND_HEADERS)
			packet.mad[255 - at] ^= next_byte(input);
		tg_copier_feed(copier, &master, packet.mad, sizeof(packet.mad), now);
		while (tg_copier_take(copier, &packet, now))
			ibrmpp_feed(endpoint, &master, packet.mad, sizeof(packet.mad), 0);
	}
	ibrmpp_endpoint_free(endpoint);
}

static void check_ledger(const struct tg_ledger *ledger)
{
	const struct tg_moment moment = { NOW, NOW / 2 };
	g_autofree char *text = NULL;
	char why[TG_STATE_WHY_SIZE];
	struct tg_record record;
	TG_SNAPSHOT(snapshot);
	TG_SNAPSHOT(again);

	tg_ledger_begin_snapshot(ledger, moment, &snapshot);
	for (uint32_t cursor = 0; tg_ledger_next_stored(ledger, &cursor, moment, &record);) {
		require_good_row(&record);
		g_array_append_val(snapshot.records, record);
	}
	text = tg_state_format(&snapshot);
	if (tg_state_parse(text, strlen(text), &again, why) != TG_STATE_GOOD)
		g_error("%s\n%s", why, text);
}

static void expect(void *ledger, const struct tg_inventory_list *list)
{
	tg_ledger_expect(ledger, list);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tg_ledger *ledger = tg_ledger_new(4, 1, NULL, NULL);
	struct tg_copier *copier =
		tg_copier_new(&(struct tg_copier_sink){ ledger, merge, outcome, expect }, 0);
	struct input input = { data, size };

	tg_copier_locate(copier, &master);
	for (tg_time round = 0; round < ROUNDS; round++) {
		const tg_time now = NOW - (ROUNDS - round) * TG_COPY_SETTLING;

		tg_copier_run(copier, false, 1, now);
		answer(&input, copier, now);
		check_ledger(ledger);
	}
	tg_copier_free(copier);
	tg_ledger_free(ledger);
	return 0;
}
