// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The in-band formats. The server is in test-inband-server.c. */
#include <glib.h>
#include <math.h>

#include "service/inband/request.h"
#include "service/inband/table.h"
#include "tests/unit/sample-record.h"
#include "trap/wire.h"

static uint8_t bytes[8192];

static struct {
	struct tg_record last;
	unsigned int count;
	uint32_t omitted;
} got;

static void keep(void *data, const struct tg_record *row)
{
	(void)data;
	memcpy(&got.last, row, sizeof(*row));
	got.count++;
}

/* From a copy of the exact size, for the sanitizers. */
static const char *read_back(size_t length)
{
	g_autofree uint8_t *copy = memcpy(g_malloc(MAX(length, 1)), bytes, length);

	got.count = 0;
	return tg_table_read(copy, length, keep, NULL, &got.omitted);
}

static size_t write_one(const struct tg_record *row)
{
	struct tg_table_writer writer = tg_table_begin(bytes, sizeof(bytes));

	tg_table_add(&writer, row);
	return tg_table_end(&writer);
}

static void test_every_field(void)
{
	g_assert_null(read_back(write_one(&sample)));
	g_assert_cmpuint(got.count, ==, 1);
	g_assert_cmpmem(&got.last, sizeof(got.last), &sample, sizeof(sample));
}

/* The part of a row that readers of release 1.0.0 know. */
static const uint8_t released[52] = { 1, 0,  0,	   12,	 0, 0, 0, 1, 0, 0,   0,	      0,
				      0, 38, 0xac, 0x02, 0, 0, 0, 0, 1, 'a', [51] = 7 };
static const struct tg_record released_row = { .end.port = { .id.guid = 300, .name = "a" },
					       .peer.traps[2] = 7 };

static void test_layout(void)
{
	const size_t length = write_one(&released_row), row = TG_TABLE_HEADER + 2;

	g_assert_cmpuint(bytes[row - 1], ==, length - row);
	bytes[row - 1] = released[row - 1];
	g_assert_cmpmem(bytes, sizeof(released), released, sizeof(released));
}

static void test_a_short_row_asks_for_a_restart(void)
{
	memcpy(bytes, released, sizeof(released));
	g_assert_true(g_str_has_suffix(read_back(sizeof(released)), "restart OpenSM"));
}

/* The sample as release 1.1.0 sends it, in base64. */
static const char sample_of_1_1_0[] =
	"AXP///////////8BAv//AgP/AQdsZWFmIMOpBQYHBAgEaG9zdAMRdGhlIFNNJ3Mgb3duIGxpbmsBAMCEjZ7pzrj9"
	"GMCpo9jpzrj9GMCP/vnszrj9GMCf+6Dpzrj9GICtsqLpzrj9GJqz5syZs+bcP/////8PCgsMDQ4PEBESBBMUFQIB"
	"AAEAAQABgInKnunOuP0YwI2Hn+nOuP0YgJLEn+nOuP0YgICAgICAgIJAgAEWFxgZGoCAAQECAQEAARvAloGg6c64"
	"/RiAm76g6c64/RgHb3JkZXJlZICkuKHpzrj9GBwGdGlja2V0wKj1oenOuP0YHQVrbm93bgIJbm8gYW5zd2VyAQAB"
	"wLHvounOuP0YHghmaXJtd2FyZYC2rKPpzrj9GB8gBm5vIHdheQoCIQDAuumj6c64/RiAv6ak6c64/RjAw+Ok6c64"
	"/RgiCDMgbG9zc2VzAIDIoKXpzrj9GMDM3aXpzrj9GAAjBjF4IFNEUgABAQ==";

static void test_fixed_places_stay(void)
{
	size_t length;
	g_autofree uint8_t *old = g_base64_decode(sample_of_1_1_0, &length);

	g_assert_cmpuint(tg_row_read(old, length, &got.last), ==, length);
	g_assert_cmpmem(&got.last, sizeof(got.last), &sample, sizeof(sample));
	g_assert_cmpuint(write_one(&sample), ==, TG_TABLE_HEADER + length);
	g_assert_cmpmem(bytes + TG_TABLE_HEADER, length, old, length);
}

static void test_unknown_keys_are_skipped(void)
{
	static const char later[] = "\016causes.later=1\030conditions.later.since=5";
	const size_t length = write_one(&sample) + strlen(later);

	memcpy(bytes + length - strlen(later), later, sizeof(later));
	tg_put_be(bytes + TG_TABLE_HEADER, 2, length - TG_TABLE_HEADER - 2);
	g_assert_null(read_back(length));
	g_assert_cmpmem(&got.last, sizeof(got.last), &sample, sizeof(sample));
	g_assert_nonnull(read_back(length - 1));
}

/* Every text is full and every number long. A row that did not fit would lose its end. */
static void test_longest_row_fits(void)
{
	static uint8_t packed[TG_LONGEST_ROW];
	struct tg_record row;

	memset(&row, 'x', sizeof(row));
	g_assert_cmpuint(tg_row_write(packed, &row), <, TG_LONGEST_ROW - 512);
}

static void test_later_fields_are_skipped(void)
{
	const size_t length = write_one(&sample);

	memcpy(bytes + length, "\002a=", 4);
	tg_put_be(bytes + TG_TABLE_HEADER, 2, length - TG_TABLE_HEADER - 2 + 3);
	memmove(bytes + TG_TABLE_HEADER + 4, bytes + TG_TABLE_HEADER, length);
	bytes[3] += 4;
	g_assert_null(read_back(length + 7));
	g_assert_cmpmem(&got.last, sizeof(got.last), &sample, sizeof(sample));
}

static void test_names_are_cleaned(void)
{
	const struct tg_record row = { .peer.port.name = "a\033[2J\xff", .reason = "b\n" };

	g_assert_null(read_back(write_one(&row)));
	g_assert_cmpstr(got.last.peer.port.name, ==, "a?[2J?");
	g_assert_cmpstr(got.last.reason, ==, "b?");
}

static void test_bad_tables(void)
{
	const struct tg_record bad[] = { { .end.state = TG_STATES },
					 { .peer.state = TG_STATES },
					 { .end.port.lmc = 8 },
					 { .end.rate = NAN },
					 { .end.rate = -1 } };
	size_t length;

	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		g_assert_nonnull(read_back(write_one(&bad[i])));
	length = write_one(&sample);
	for (size_t cut = 0; cut < length; cut++)
		g_assert_nonnull(read_back(cut));
	g_assert_nonnull(read_back(length + 1));
	bytes[TG_TABLE_HEADER + 2 + 9] = 2; /* a 65th bit of the GUID */
	g_assert_nonnull(read_back(length));
	write_one(&sample);
	bytes[0] = 2;
	g_assert_cmpstr(read_back(length), ==, "it is of another version");
}

static void test_damage_never_gets_through(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (int round = 0; round < 20000; round++) {
		const size_t length = write_one(&sample);

		bytes[g_rand_int(random) % length] = g_rand_int(random);
		if (read_back(length))
			continue;
		g_assert_cmpuint(MAX(got.last.end.state, got.last.peer.state), <, TG_STATES);
		g_assert_true(g_utf8_validate(got.last.end.port.name, -1, NULL));
	}
}

static void test_cut_keeps_trouble(void)
{
	struct tg_table_writer writer = tg_table_begin(bytes, sizeof(bytes));

	for (int i = 0; i < 1000; i++)
		tg_table_add(&writer, &(struct tg_record){ .end.state = TG_ACTIVE });
	for (int i = 0; i < 1000; i++)
		tg_table_add(&writer, &sample);
	g_assert_cmpuint(tg_table_end(&writer), <=, sizeof(bytes));
	g_assert_null(read_back(writer.length));
	g_assert_cmpuint(got.count + got.omitted, ==, 2000);
	g_assert_cmpint(got.last.end.state, ==, TG_HELD);
}

static void test_request(void)
{
	static const size_t telling[] = { 0, 1, 2, 3, 37, 38, 39 };
	struct tg_inband_request request;

	tg_inband_make_request(bytes, 5, UINT64_MAX - 1);
	g_assert_cmpint(tg_inband_parse_request(&request, bytes, 256), ==, TG_INBAND_REQUEST);
	g_assert_cmpuint(request.tid, ==, 5);
	g_assert_cmpuint(request.key, ==, UINT64_MAX - 1);
	g_assert_cmpint(tg_inband_parse_request(&request, bytes, 255), ==, TG_INBAND_JUNK);
	g_assert_cmpint(tg_inband_parse_answer(bytes, 256, TG_INBAND_PORTS), ==, -1);
	for (size_t i = 0; i < G_N_ELEMENTS(telling); i++) {
		bytes[telling[i]] ^= 0x80;
		g_assert_cmpint(tg_inband_parse_request(&request, bytes, 256), ==, TG_INBAND_JUNK);
		bytes[telling[i]] ^= 0x80;
	}
	for (unsigned int bit = 0; bit < 64; bit++)
		g_assert_false(tg_inband_same_key(1, 1 ^ 1ULL << bit));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/inband/every-field", test_every_field);
	g_test_add_func("/inband/layout", test_layout);
	g_test_add_func("/inband/short-row", test_a_short_row_asks_for_a_restart);
	g_test_add_func("/inband/fixed-places", test_fixed_places_stay);
	g_test_add_func("/inband/unknown-keys", test_unknown_keys_are_skipped);
	g_test_add_func("/inband/longest-row", test_longest_row_fits);
	g_test_add_func("/inband/later-fields-are-skipped", test_later_fields_are_skipped);
	g_test_add_func("/inband/names-are-cleaned", test_names_are_cleaned);
	g_test_add_func("/inband/bad-tables", test_bad_tables);
	g_test_add_func("/inband/damage-never-gets-through", test_damage_never_gets_through);
	g_test_add_func("/inband/cut-keeps-trouble", test_cut_keeps_trouble);
	g_test_add_func("/inband/request", test_request);
	return g_test_run();
}
