// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The parts of the command that need no fabric: the writer, the filter and the repeat table. */
#include <glib.h>
#include <string.h>

#include "tools/listen/filter.h"
#include "tools/listen/repeats.h"
#include "tools/print/writer.h"

static char *line_of(enum tg_format format, const char *name)
{
	json_t *record = json_pack("{s:o, s:i}", "name", tg_json_text(name), "port", 5);
	char *line = tg_format_record(format, "{name!} port {port}", record);

	json_decref(record);
	return line;
}

static void assert_line(enum tg_format format, const char *name, const char *expected)
{
	g_autofree char *line = line_of(format, name);

	g_assert_cmpstr(line, ==, expected);
}

static void test_writer_lines(void)
{
	assert_line(TG_FORMAT_TEXT, "leaf {port}", "\"leaf {port}\" port 5\n");
	assert_line(TG_FORMAT_TEXT, NULL, "- port 5\n");
	assert_line(TG_FORMAT_TEXT, "\"\\\n\x1b\xc2\x9b\xe2\x80\xae\xe2\x80\xac\xe2\x80\xa8",
		    "\"\\\"\\\\\\u000a\\u001b\\u009b\\u202e\\u202c\\u2028\" port 5\n");
	assert_line(TG_FORMAT_JSON, NULL, "{\"version\": 1, \"name\": null, \"port\": 5}\n");
	assert_line(TG_FORMAT_JSON, "\xff\"",
		    "{\"version\": 1, \"name\": \"\\uFFFD\\\"\", \"port\": 5}\n");
}

static void test_writer_values(void)
{
	json_t *guid = tg_json_guid(0xAB), *time = tg_json_time(86400 * 1000000LL + 7999);

	g_assert_cmpstr(json_string_value(guid), ==, "0x00000000000000ab");
	g_assert_cmpstr(json_string_value(time), ==, "1970-01-02T00:00:00.007Z");
	json_decref(guid);
	json_decref(time);
}

static void assert_stays_text(const char *name)
{
	g_autofree char *text = line_of(TG_FORMAT_TEXT, name);
	g_autofree char *json = line_of(TG_FORMAT_JSON, name);
	json_t *parsed = json_loads(json, 0, NULL);

	g_assert_true(g_utf8_validate(text, -1, NULL));
	for (const char *at = text; at[1]; at = g_utf8_next_char(at))
		g_assert_false(g_unichar_iscntrl(g_utf8_get_char(at)));
	g_assert_true(g_str_is_ascii(json));
	g_assert_true(json_is_string(json_object_get(parsed, "name")));
	json_decref(parsed);
}

static void test_writer_any_bytes(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(129);

	for (int round = 0; round < 2000; round++) {
		char name[65] = { 0 };

		for (size_t i = 0; i < sizeof(name) - 1; i++)
			name[i] = (char)g_rand_int_range(random, 0, 256);
		assert_stays_text(name);
	}
}

static bool passes(const struct tg_filter *filter, uint16_t trap, uint16_t lid, uint64_t guid)
{
	const struct tg_notice notice = { .trap = trap,
					  .issuer_lid = lid,
					  .issuer_gid.guid = guid };

	return tg_filter_matches(filter, &notice);
}

static void test_filter_matches(void)
{
	struct tg_filter filter = { 0 };

	g_assert_true(passes(&filter, 130, 1, 1));
	g_assert_false(passes(&filter, 128, 1, 1));
	g_assert_true(tg_filter_add_traps(&filter, "129"));
	g_assert_true(tg_filter_add_traps(&filter, " 0x83 ,129"));
	g_assert_true(tg_filter_set_lids(&filter, "010 - 0X10"));
	g_assert_true(tg_filter_set_guid(&filter, "0002:C903:0000:00ab"));
	g_assert_true(passes(&filter, 129, 10, 0x2c903000000ab));
	g_assert_true(passes(&filter, 131, 16, 0x2c903000000ab));
	g_assert_false(passes(&filter, 130, 10, 0x2c903000000ab));
	g_assert_false(passes(&filter, 129, 9, 0x2c903000000ab));
	g_assert_false(passes(&filter, 129, 17, 0x2c903000000ab));
	g_assert_false(passes(&filter, 129, 10, 0x2c903000000ac));
}

static void test_filter_mistakes(void)
{
	static const char *const traps[] = { "", "128", "132", "129,", "129;130", "65665" };
	static const char *const lids[] = { "", "0", "-5", "5-", "6-5", "1-2-3", "49152" };
	static const char *const guids[] = { "", "0x", "0", "leaf", "0x10000000000000000" };
	struct tg_filter filter = { 0 };

	for (size_t i = 0; i < G_N_ELEMENTS(traps); i++)
		g_assert_false(tg_filter_add_traps(&filter, traps[i]));
	for (size_t i = 0; i < G_N_ELEMENTS(lids); i++)
		g_assert_false(tg_filter_set_lids(&filter, lids[i]));
	for (size_t i = 0; i < G_N_ELEMENTS(guids); i++)
		g_assert_false(tg_filter_set_guid(&filter, guids[i]));
}

static const struct tg_notice port_5 = { .trap = 129, .lid = 7, .port = 5 };
static const struct tg_notice port_6 = { .trap = 129, .lid = 7, .port = 6 };

static void test_repeats(void)
{
	struct tg_repeats repeats;

	tg_repeats_init(&repeats);
	g_assert_false(tg_repeats_check(&repeats, 1, 100, &port_5, 0));
	g_assert_false(tg_repeats_check(&repeats, 2, 100, &port_5, 0));
	g_assert_false(tg_repeats_check(&repeats, 1, 101, &port_5, 0));
	g_assert_false(tg_repeats_check(&repeats, 1, 100, &port_6, 0));
	g_assert_true(tg_repeats_check(&repeats, 1, 100, &port_5, TG_REPEATS_LIFETIME - 1));
	g_assert_false(tg_repeats_check(&repeats, 1, 100, &port_5, TG_REPEATS_LIFETIME));
	tg_repeats_forget(&repeats);
	g_assert_false(tg_repeats_check(&repeats, 1, 100, &port_5, TG_REPEATS_LIFETIME));
	tg_repeats_destroy(&repeats);
}

static void test_repeats_are_bounded(void)
{
	struct tg_repeats repeats;

	tg_repeats_init(&repeats);
	for (uint64_t tid = 0; tid <= TG_REPEATS_MOST; tid++)
		g_assert_false(tg_repeats_check(&repeats, 1, tid, &port_5, 0));
	g_assert_cmpuint(g_hash_table_size(repeats.seen), ==, TG_REPEATS_MOST);
	g_assert_true(tg_repeats_check(&repeats, 1, 1, &port_5, 0));
	g_assert_false(tg_repeats_check(&repeats, 1, 0, &port_5, 0));
	tg_repeats_destroy(&repeats);
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/writer/lines", test_writer_lines);
	g_test_add_func("/writer/values", test_writer_values);
	g_test_add_func("/writer/any-bytes", test_writer_any_bytes);
	g_test_add_func("/filter/matches", test_filter_matches);
	g_test_add_func("/filter/mistakes", test_filter_mistakes);
	g_test_add_func("/repeats/check", test_repeats);
	g_test_add_func("/repeats/bounded", test_repeats_are_bounded);
	return g_test_run();
}
