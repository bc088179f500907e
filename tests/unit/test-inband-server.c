// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The in-band server and its limits, on a simulated clock. */
#include <glib.h>

#include "service/inband/server.h"
#include "service/inband/table.h"

#define KEY 0x1122334455667788
#define SILENT (-1)

static const struct ibrmpp_address peer = { .qpn = 1, .lid = 7 };

struct rig {
	struct tg_inband_server *server;
	struct tg_inband_terms terms;
	enum tg_inband_view view;
	uint32_t rows;
	uint32_t shared; /* the first so many of them */
	unsigned int tables; /* that it began to read */
	tg_time now;
};

static struct tg_inband_terms read_terms(void *context)
{
	return ((struct rig *)context)->terms;
}

static size_t read_ports(void *context, uint32_t *cursor, struct tg_record *rows, size_t room)
{
	struct rig *rig = context;
	size_t count = 0;

	rig->tables += !*cursor;
	while (count < room && *cursor < rig->rows)
		rows[count++] = (struct tg_record){ .end.port.id.guid = ++*cursor };
	return count;
}

static enum tg_inband_view read_view(void *context, uint16_t lid)
{
	g_assert_cmpuint(lid, ==, peer.lid);
	return ((struct rig *)context)->view;
}

static bool shares_pkey(void *context, uint16_t lid, struct tg_port_id port)
{
	g_assert_cmpuint(lid, ==, peer.lid);
	return port.guid <= ((struct rig *)context)->shared;
}

static void set_up(struct rig *rig, const void *unused)
{
	(void)unused;
	*rig = (struct rig){ .terms = { .master = true, .key = KEY },
			     .rows = 3000,
			     .now = TG_HOUR };
	rig->server = tg_inband_server_new(
		&(struct tg_inband_source){ rig, read_terms, .ports = read_ports, .view = read_view,
					    .shares_pkey = shares_pkey });
}

static void tear_down(struct rig *rig, const void *unused)
{
	(void)unused;
	tg_inband_server_free(rig->server);
}

/* The status of the refusal, or SILENT. */
static int feed(struct rig *rig, const uint8_t *mad)
{
	static const uint8_t zeros[IBRMPP_MAD_SIZE - TG_INBAND_HEADERS];
	uint8_t refusal[IBRMPP_MAD_SIZE];

	memset(refusal, 0xff, sizeof(refusal));
	if (!tg_inband_server_feed(rig->server, &peer, mad, IBRMPP_MAD_SIZE, refusal, rig->now))
		return SILENT;
	g_assert_cmpmem(refusal + TG_INBAND_HEADERS, sizeof(zeros), zeros, sizeof(zeros));
	return tg_inband_parse_answer(refusal, sizeof(refusal), TG_INBAND_PORTS);
}

static int ask(struct rig *rig, uint64_t tid, uint64_t key)
{
	uint8_t mad[IBRMPP_MAD_SIZE];

	tg_inband_make_request(mad, tid, key);
	return feed(rig, mad);
}

/* Runs until the server is idle, and returns its packets. A NULL client never answers. */
static unsigned int run(struct rig *rig, struct ibrmpp_endpoint *client)
{
	const tg_time start = rig->now;
	struct ibrmpp_packet packet;
	unsigned int count = 0;

	for (;;) {
		while (tg_inband_server_take(rig->server, &packet, rig->now)) {
			g_assert_cmpuint(++count, <=, 16 + (rig->now - start) / (100 * TG_USEC));
			if (!client)
				continue;
			ibrmpp_feed(client, &peer, packet.mad, IBRMPP_MAD_SIZE, rig->now / TG_MSEC);
			while (ibrmpp_take_packet(client, &packet, rig->now / TG_MSEC) > 0)
				g_assert_cmpint(feed(rig, packet.mad), ==, SILENT);
		}
		if (tg_inband_server_deadline(rig->server) == TG_NEVER)
			return count;
		g_assert_cmpuint(tg_inband_server_deadline(rig->server), >, rig->now);
		rig->now = tg_inband_server_deadline(rig->server);
	}
}

static void count_row(void *count, const struct tg_record *row)
{
	g_assert_cmpuint(row->end.port.id.guid, ==, ++*(uint32_t *)count);
}

/* Returns the rows that were left out. */
static uint32_t fetch(struct rig *rig)
{
	struct ibrmpp_endpoint *client;
	struct ibrmpp_event event;
	uint32_t count = 0, omitted = 0;

	g_assert_cmpint(ibrmpp_endpoint_new(&client), ==, 0);
	g_assert_cmpint(ask(rig, 99, rig->terms.key), ==, SILENT);
	run(rig, client);
	g_assert_cmpint(ibrmpp_take_event(client, &event), ==, 1);
	g_assert_cmpint(tg_inband_parse_answer(event.message, event.length, TG_INBAND_PORTS), ==,
			TG_INBAND_OK);
	g_assert_cmpuint(event.length, <=, 4 << 20);
	g_assert_null(tg_table_read((uint8_t *)event.message + TG_INBAND_HEADERS,
				    event.length - TG_INBAND_HEADERS, count_row, &count, &omitted));
	g_assert_cmpuint(count + omitted, ==, rig->shared ?: rig->rows);
	free(event.message);
	ibrmpp_endpoint_free(client);
	return omitted;
}

static void test_sizes(struct rig *rig, const void *unused)
{
	(void)unused;
	g_assert_cmpuint(fetch(rig), ==, 0);
	rig->rows = 0;
	g_assert_cmpuint(fetch(rig), ==, 0);
	rig->rows = 200000;
	g_assert_cmpuint(fetch(rig), >, 0);
}

static void test_hidden_rows_are_not_counted(struct rig *rig, const void *unused)
{
	static const uint64_t known_keys[] = { 0, 1, UINT64_C(1) << 56 };

	(void)unused;
	rig->rows = 200000;
	rig->shared = 10;
	for (size_t i = 0; i < G_N_ELEMENTS(known_keys); i++) {
		rig->terms.key = known_keys[i];
		rig->view = TG_VIEW_UNKNOWN;
		g_assert_cmpint(ask(rig, 1, rig->terms.key), ==, TG_INBAND_BUSY);
		rig->view = TG_VIEW_SHARED;
		g_assert_cmpuint(fetch(rig), ==, 0);
	}
}

static void test_refusals(struct rig *rig, const void *unused)
{
	uint8_t mad[IBRMPP_MAD_SIZE], refusal[IBRMPP_MAD_SIZE];

	(void)unused;
	g_assert_cmpint(ask(rig, 1, 0), ==, TG_INBAND_WRONG_KEY);
	tg_inband_make_request(mad, 1, KEY);
	mad[TG_INBAND_HEADERS] = 2;
	g_assert_cmpint(feed(rig, mad), ==, TG_INBAND_BAD_VERSION);
	mad[24] = mad[25] = 1; /* the first segment of a long request */
	mad[26] = 3;
	g_assert_cmpint(feed(rig, mad), ==, SILENT);
	mad[25] = 77; /* a packet of no transfer */
	g_assert_cmpint(feed(rig, mad), ==, SILENT);
	rig->terms.master = false;
	g_assert_cmpint(ask(rig, 1, KEY), ==, TG_INBAND_NOT_MASTER);
	tg_inband_make_request(mad, 1, KEY);
	mad[17]--; /* another attribute */
	g_assert_true(
		tg_inband_server_feed(rig->server, &peer, mad, sizeof(mad), refusal, rig->now));
	g_assert_cmpint(refusal[5], ==, TG_INBAND_OFF);
	g_assert_cmpuint(rig->tables, ==, 0);
	g_assert_cmpuint(run(rig, NULL), ==, 0);
}

static void test_wrong_keys_silence_nobody_else(struct rig *rig, const void *unused)
{
	unsigned int refusals = 0;

	(void)unused;
	for (uint64_t i = 0; i < 1000; i++)
		refusals += ask(rig, i, i) == TG_INBAND_WRONG_KEY;
	g_assert_cmpuint(refusals, ==, 20);
	rig->terms.master = false;
	g_assert_cmpint(ask(rig, 1, KEY), ==, TG_INBAND_NOT_MASTER);
	rig->terms.master = true;
	fetch(rig);
}

static void test_silent_clients_are_dropped(struct rig *rig, const void *unused)
{
	const tg_time start = rig->now;

	(void)unused;
	for (uint64_t i = 0; i < 8; i++)
		g_assert_cmpint(ask(rig, i / 2, KEY), ==, SILENT);
	g_assert_cmpint(ask(rig, 4, KEY), ==, TG_INBAND_BUSY);
	g_assert_cmpuint(rig->tables, ==, 4);
	g_assert_cmpuint(run(rig, NULL), ==, 4 * 51); /* 50 tries and an ABORT */
	g_assert_cmpuint((rig->now - start) / TG_SEC, ==, 2);
	fetch(rig);
}

static void test_rate_of_tables(struct rig *rig, const void *unused)
{
	(void)unused;
	rig->rows = 1;
	for (int i = 0; i < 8; i++)
		fetch(rig);
	g_assert_cmpint(ask(rig, 1, KEY), ==, TG_INBAND_BUSY);
	rig->now += 500 * TG_MSEC;
	fetch(rig);
}

static void add(const char *name, void (*test)(struct rig *, const void *))
{
	g_test_add(name, struct rig, NULL, set_up, test, tear_down);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	add("/inband/sizes", test_sizes);
	add("/inband/hidden-rows-are-not-counted", test_hidden_rows_are_not_counted);
	add("/inband/refusals", test_refusals);
	add("/inband/wrong-keys-silence-nobody-else", test_wrong_keys_silence_nobody_else);
	add("/inband/silent-clients-are-dropped", test_silent_clients_are_dropped);
	add("/inband/rate-of-tables", test_rate_of_tables);
	return g_test_run();
}
