// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The parts of the command that need no fabric: its text, the filter and the repeat table. */
#include <glib.h>
#include <string.h>

#include "tools/listen/filter.h"
#include "tools/listen/repeats.h"
#include "tools/print/notice.h"
#include "tools/print/rows.h"
#include "tools/print/columns.h"
#include "tools/print/fit.h"

static char *json_of(const char *name)
{
	return tg_json_line(json_pack("{s:o}", "name", tg_json_text(name)));
}

static void assert_named(const char *name, const char *expected)
{
	const struct tg_notice notice = { .trap = 129, .lid = 7, .port = 5, .issuer_gid.guid = 1 };
	const struct tg_text line = tg_notice_text(&notice, true, name);
	const struct tg_text wanted =
		tg_text("trap 129 (local link integrity) from %s 0x0000000000000001 lid 7 port 5",
			expected);

	g_assert_cmpstr(line.str, ==, wanted.str);
}

static void test_writer_lines(void)
{
	g_autofree char *none = json_of(NULL), *broken = json_of("\xff\"");

	assert_named("leaf %s", "\"leaf %s\"");
	assert_named(NULL, "-");
	assert_named("\"\\\n\x1b\xc2\x9b\xe2\x80\xae\xe2\x80\xac\xe2\x80\xa8",
		     "\"\\\"\\\\??????\"");
	g_assert_cmpstr(none, ==, "{\"version\": 1, \"name\": null}");
	g_assert_cmpstr(broken, ==, "{\"version\": 1, \"name\": \"\\uFFFD\\\"\"}");
}

/* This program never leaves the C locale. */
static void test_table(void)
{
	struct tg_columns table = { 0 };
	g_autofree char *wide = g_strnfill(500, 'x');
	g_auto(GStrv) lines = NULL;

	g_setenv("COLUMNS", "20", TRUE);
	tg_columns_add(&table, "NAME\t>N\tNOTES");
	tg_cell(&table, "\u6f22\u5b57\u5b57");
	tg_cell(&table, "100");
	tg_cell(&table, "%s", "");
	tg_cell(&table, "e\u0301\\x");
	tg_cell(&table, "7");
	tg_cell(&table, "%s", wide);
	lines = tg_columns_lines(&table);
	g_assert_cmpuint(g_strv_length(lines), ==, 3);
	g_assert_cmpstr(lines[0], ==, "NAME      N  NOTES");
	g_assert_cmpstr(lines[1], ==, "\u6f22\u5b57\u5b57  100");
	g_assert_true(g_str_has_prefix(lines[2], "e\u0301\\x       7  x"));
	g_assert_true(g_str_has_suffix(lines[2], wide));
}

static void assert_text(struct tg_text text, const char *pattern)
{
	if (!g_pattern_match_simple(pattern, text.str))
		g_assert_cmpstr(text.str, ==, pattern);
}

static void test_fit(void)
{
	assert_text(tg_fit_line("a\u6f22\u5b57", 4, true), "a\u6f22");
	g_assert_true(g_str_equal(tg_fit_line("a\u6f22\u00e9b", 4, false).str, "a?\?\?"));
	assert_text(tg_fit_name("rack-7-leaf/12", 10), "rack~af/12");
	assert_text(tg_fit_name("leaf/12", 7), "leaf/12");
}

static void test_notes(void)
{
	const struct tg_note note = { .time = TG_HOUR * 36,
				      .uid = 4000000000,
				      .text = "ticket 42" };
	struct tg_record row = { .peer.port = { .id = { 1, 2 }, .name = "spine" },
				 .pending = TG_PENDING_DISABLE,
				 .admin.disable_note = note };

	assert_text(tg_row_notes(&row, tg_port_text),
		    "disable pending, \"ticket 42\" (uid 4000000000, 1970-01-0? *)");
	row.pending = TG_PENDING_NOTHING;
	row.peer.switched_off = true;
	g_strlcpy(row.reason, "ordered by uid 4000000000: ticket", sizeof(row.reason));
	assert_text(tg_row_notes(&row, tg_port_text), "off at spine/2, ordered: \"ticket 42\" (*)");
	row = (struct tg_record){ .failure = "no way" };
	assert_text(tg_row_notes(&row, tg_port_text), "failed: no way");
}

static void assert_stays_text(const char *name)
{
	const struct tg_text text = tg_text("%s", name);
	g_autofree char *json = json_of(name);
	json_t *parsed = json_loads(json, 0, NULL);

	g_assert_true(g_utf8_validate(text.str, -1, NULL));
	for (const char *at = text.str; *at; at = g_utf8_next_char(at))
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
	static struct tg_repeats repeats;

	g_assert_false(tg_repeats_check(&repeats, 1, 100, &port_5, 0));
	g_assert_false(tg_repeats_check(&repeats, 2, 100, &port_5, 0));
	g_assert_false(tg_repeats_check(&repeats, 1, 101, &port_5, 0));
	g_assert_false(tg_repeats_check(&repeats, 1, 100, &port_6, 0));
	g_assert_true(tg_repeats_check(&repeats, 1, 100, &port_5, TG_REPEATS_LIFETIME - 1));
	g_assert_false(tg_repeats_check(&repeats, 1, 100, &port_5, TG_REPEATS_LIFETIME));
	repeats.count = 0;
	g_assert_false(tg_repeats_check(&repeats, 1, 100, &port_5, TG_REPEATS_LIFETIME));
}

static void test_repeats_are_bounded(void)
{
	static struct tg_repeats repeats;

	for (uint64_t tid = 0; tid <= TG_REPEATS_MOST; tid++)
		g_assert_false(tg_repeats_check(&repeats, 1, tid, &port_5, 0));
	g_assert_true(tg_repeats_check(&repeats, 1, 1, &port_5, 0));
	g_assert_false(tg_repeats_check(&repeats, 1, 0, &port_5, 0));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/writer/lines", test_writer_lines);
	g_test_add_func("/print/table", test_table);
	g_test_add_func("/print/fit", test_fit);
	g_test_add_func("/print/notes", test_notes);
	g_test_add_func("/writer/any-bytes", test_writer_any_bytes);
	g_test_add_func("/filter/matches", test_filter_matches);
	g_test_add_func("/filter/mistakes", test_filter_mistakes);
	g_test_add_func("/repeats/check", test_repeats);
	g_test_add_func("/repeats/bounded", test_repeats_are_bounded);
	return g_test_run();
}
