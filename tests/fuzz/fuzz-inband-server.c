// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Peers send the in-band server requests, ACKs and damaged copies of both, while time passes. */
#include <glib.h>
#include <string.h>

#include "service/inband/server.h"
#include "tests/fuzz/input.h"
#include "trap/wire.h"

#define KEY 0x0123456789abcdefull
#define PEERS 4
#define MOST_MOVES 64

struct driver {
	struct input input;
	struct tg_inband_server *server;
	tg_time now;
	bool master;
	unsigned int tables, most_tables;
	bool entitled[PEERS]; /* has sent the key to a master */
};

static struct tg_inband_terms terms(void *context)
{
	const struct driver *driver = context;

	return (struct tg_inband_terms){ .master = driver->master, .key = KEY };
}

static size_t ports(void *context, uint32_t *cursor, struct tg_record *rows, size_t room)
{
	struct driver *driver = context;
	const size_t count = (*cursor)++ ? 0 : room >> driver->tables++;

	memset(rows, 0, count * sizeof(*rows));
	return count;
}

static tg_time snapshot(void *context, struct tg_snapshot *snapshot)
{
	struct driver *driver = context;

	snapshot->budget.count = driver->tables++;
	return driver->now;
}

/* The last peer is no SM. */
static bool is_sm(G_GNUC_UNUSED void *context, uint16_t lid)
{
	return lid < PEERS;
}

static void copied(void *context, uint16_t lid, tg_time time)
{
	const struct driver *driver = context;

	require(lid && lid < PEERS && driver->entitled[lid - 1] && time <= driver->now);
}

static void check_refusal(const uint8_t *refusal, const uint8_t *mad)
{
	require(refusal[3] == 0x81 && tg_get_be(refusal + 4, 2) != TG_INBAND_OK);
	require(!memcmp(refusal + 8, mad + 8, 10)); /* the TID and the attribute */
	for (size_t at = TG_INBAND_HEADERS; at < IBRMPP_MAD_SIZE; at++)
		require(!refusal[at]);
}

static void feed(struct driver *driver, uint16_t peer, const uint8_t *bytes, size_t length)
{
	const struct ibrmpp_address from = { .qpn = 1, .lid = 1 + peer };
	uint8_t *mad = memcpy(g_malloc(MAX(length, 1)), bytes, length);
	struct tg_inband_request request;
	const enum tg_inband_kind kind = tg_inband_parse_request(&request, mad, length);
	const unsigned int tables = driver->tables;
	const bool entitled =
		kind == TG_INBAND_REQUEST && driver->master && tg_get_be(bytes + 48, 8) == KEY;
	uint8_t refusal[IBRMPP_MAD_SIZE];

	require(kind == TG_INBAND_JUNK || request.tid == tg_get_be(bytes + 8, 8));
	driver->entitled[peer] |= entitled;
	memset(refusal, 0xff, sizeof(refusal));
	if (tg_inband_server_feed(driver->server, &from, mad, length, refusal, driver->now)) {
		require(kind == TG_INBAND_REQUEST);
		require(driver->tables == tables ||
			tg_get_be(refusal + 4, 2) == TG_INBAND_UNCHANGED);
		check_refusal(refusal, mad);
	}
	require(entitled || driver->tables == tables);
	require(tg_inband_parse_answer(mad, length, TG_INBAND_PORTS) < 0 || kind == TG_INBAND_JUNK);
	g_free(mad);
}

static void send_mad(struct driver *driver, uint8_t bits)
{
	struct input *input = &driver->input;
	const uint8_t who = next_byte(input);
	uint8_t mad[IBRMPP_MAD_SIZE];

	if (bits & 32)
		tg_inband_make_copy_request(mad, who / PEERS % 2, KEY, &(struct tg_digests){ 0 });
	else
		tg_inband_make_request(mad, who / PEERS % 2, KEY);
	if (bits & 3) {
		tg_put_be(mad + 24, 3, 0x010201); /* an ACK */
		tg_put_be(mad + 28, 4, next_number(input));
		tg_put_be(mad + 32, 4, next_number(input));
	}
	for (int flips = bits >> 2 & 3; flips; flips--) {
		const uint8_t at = next_byte(input) % 64;

		mad[at] ^= next_byte(input);
	}
	driver->master = !(bits & 16) && driver->tables < driver->most_tables;
	feed(driver, who % PEERS, mad, who >= 0xf0 ? next_byte(input) : sizeof(mad));
}

/* Nothing goes to a peer without the key, and never more than a burst at once. */
static void take(struct driver *driver)
{
	struct ibrmpp_packet packet;

	for (int sent = 0; tg_inband_server_take(driver->server, &packet, driver->now); sent++) {
		require(sent < TG_INBAND_SEGMENT_BURST);
		require(packet.to.lid && packet.to.lid <= PEERS);
		require(driver->entitled[packet.to.lid - 1]);
	}
}

/* Left alone, every transfer ends within its time. */
static void finish(struct driver *driver)
{
	const tg_time limit = driver->now + TG_INBAND_TOTAL_TIME + TG_SEC;
	tg_time deadline;

	take(driver);
	while ((deadline = tg_inband_server_deadline(driver->server)) != TG_NEVER) {
		require(deadline > driver->now && deadline <= limit);
		driver->now = deadline;
		take(driver);
	}
}

static uint32_t inventory(G_GNUC_UNUSED void *context, GString *text)
{
	g_string_append(text, "trapguard-inventory\t1\t0\t0\n");
	return 1;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct driver driver = { .input = { data, size }, .now = TG_HOUR };

	/* A table takes a buffer of 4 MiB, which is slow under ASan, so few inputs get many. */
	driver.most_tables = size % 16 < 2 ? TG_INBAND_TRANSFERS + 1 : 1;
	driver.server = tg_inband_server_new(&(struct tg_inband_source){
		&driver, terms, ports, snapshot, copied, .is_sm = is_sm, .inventory = inventory });
	require(driver.server);
	for (int moves = 0; driver.input.size && moves < MOST_MOVES; moves++) {
		const uint8_t move = next_byte(&driver.input);

		if (move % 4) {
			send_mad(&driver, move >> 2);
		} else {
			driver.now += TG_USEC << (move >> 2) % 28;
			take(&driver);
		}
	}
	/* The other inputs free a server that is busy. */
	if (size % 4 == 1)
		finish(&driver);
	tg_inband_server_free(driver.server);
	return 0;
}
