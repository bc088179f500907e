// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <glib.h>
#include <string.h>

#include "config/options.h"
#include "config/value.h"

static void collect(void *context, const char *message)
{
	for (const char *c = message; *c; c++)
		g_assert_true(g_ascii_isprint(*c));
	g_string_append_printf(context, "%s\n", message);
}

static void test_durations(void)
{
	static const struct {
		const char *text;
		tg_time value;
	} good[] = {
		{ "0", 0 },
		{ "7", 7 * TG_SEC },
		{ "15us", 15 * TG_USEC },
		{ "250MS", 250 * TG_MSEC },
		{ " 1.5 s ", 1500 * TG_MSEC },
		{ ".25", 250 * TG_MSEC },
		{ "2m", 2 * TG_MINUTE },
		{ "2 Minutes", 2 * TG_MINUTE },
		{ "1h30min", 90 * TG_MINUTE },
		{ "0.5d", 12 * TG_HOUR },
		{ "0.000000001d", 86400 },
		{ "18446744073s", 18446744073 * TG_SEC },
	};
	static const char *const bad[] = { "",
					   "s",
					   ".",
					   "-1s",
					   "+1",
					   "1x",
					   "1,5s",
					   "1e3",
					   "1m30",
					   "5s5s",
					   "1s1m",
					   "1.2.3",
					   "inf",
					   "18446744074s",
					   "18446744073.9s",
					   "213504d",
					   "99999999999999999999999us" };
	tg_time value;

	for (size_t i = 0; i < G_N_ELEMENTS(good); i++) {
		g_assert_true(tg_parse_duration(good[i].text, &value));
		g_assert_cmpuint(value, ==, good[i].value);
	}
	value = 1;
	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		g_assert_false(tg_parse_duration(bad[i], &value));
	g_assert_cmpuint(value, ==, 1);
}

static void test_duration_round_trip(void)
{
	static const tg_time units[] = { TG_USEC, TG_MSEC, TG_SEC, TG_MINUTE, TG_HOUR };
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	char text[TG_DURATION_SIZE];

	g_assert_cmpstr(tg_format_duration(0, text), ==, "0s");
	g_assert_cmpstr(tg_format_duration(90 * TG_SEC, text), ==, "90s");
	g_assert_cmpstr(tg_format_duration(48 * TG_HOUR, text), ==, "2d");
	for (size_t i = 0; i < 5000; i++) {
		tg_time value = g_rand_int_range(random, 0, 1000000) * units[i % 5], back;

		g_assert_true(tg_parse_duration(tg_format_duration(value, text), &back));
		g_assert_cmpuint(back, ==, value);
	}
}

static void test_counts(void)
{
	static const char *const bad[] = { "",	  "0",	 "101", "-1", "1.5",
					   "1,0", "1 0", "0x",	"5k", "18446744073709551617" };
	uint64_t count;

	g_assert_true(tg_parse_count("010", 1, 100, &count));
	g_assert_cmpuint(count, ==, 10);
	g_assert_true(tg_parse_count(" 0X64 ", 1, 100, &count));
	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		g_assert_false(tg_parse_count(bad[i], 1, 100, &count));
	g_assert_cmpuint(count, ==, 100);
}

static void test_defaults(void)
{
	struct tg_options options;

	g_assert_cmpuint(tg_options_parse(&options, NULL, NULL, NULL), ==, 0);
	g_assert_cmpuint(options.report_interval, ==, 10 * TG_SEC);
	g_assert_cmpuint(options.report_rate, ==, 1000);
	for (const struct tg_option *option = tg_option_table; option->key; option++) {
		g_autofree char *value = tg_option_value(option, &options);

		g_assert_cmpstr(value, ==, option->fallback);
	}
}

static void test_as_people_type(void)
{
	static const char *const lines[] = {
		"trapguard.report_interval=500ms trapguard.report_rate=20",
		"\tTrapGuard.Report-Interval=500MS\tTRAPGUARD.REPORT_RATE=20\r\n",
		"trapguard.report_interval = 500 ms trapguard.report_rate =20",
		"trapguard.report_interval=0.5,trapguard.report_rate=20,",
		"trapguard.report_interval=.5s; trapguard.report_rate= 20;other=1",
		"trapguard.report_interval=\"500 ms\" trapguard.report_rate='20'",
		"trapguard.report_interval=500ms\" \"trapguard.report_rate=20",
		"--trapguard.report_interval=500ms --trapguard.report_rate=20 -v",
		"-l /x/trapguard.log trapguard.report_interval=500ms trapguard.report_rate=20",
		"trapguard.report_interval=500ms a=\"b trapguard.c\" trapguard.report_rate=20",
		"trapguard.report_rate=9 trapguard.report_interval=500ms trapguard.report_rate=20",
		"trapguard.report_interval=500ms trapguard.report_rate=20 my.trapguard.x=1 rate=7",
	};
	struct tg_options options;

	for (size_t i = 0; i < G_N_ELEMENTS(lines); i++) {
		g_test_message("line %zu", i);
		g_assert_cmpuint(tg_options_parse(&options, lines[i], NULL, NULL), ==, 0);
		g_assert_cmpuint(options.report_interval, ==, 500 * TG_MSEC);
		g_assert_cmpuint(options.report_rate, ==, 20);
	}
}

static void test_wrong_word_changes_nothing(void)
{
	static const char *const cases[][2] = {
		{ "trapguard.report_rate=0", "from 1 to 100000; it stays 1000" },
		{ "trapguard.report_rate=100001", "from 1 to 100000" },
		{ "trapguard.report_rate=2,000", "a whole number" },
		{ "trapguard.report_rate=2 000", "a whole number" },
		{ "trapguard.report_rate=", "takes = and" },
		{ "trapguard.report_rate", "takes = and" },
		{ "trapguard.report_interval=99ms", "from 100ms to 1h; it stays 10s" },
		{ "trapguard.report_interval=1,5s", "a duration" },
		{ "trapguard.report_interval=2 h", "a duration" },
		{ "trapguard.rate=5", "the keys are report_interval, report_timeout" },
		{ "trapguard.", "no such option" },
	};
	struct tg_options options;

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autofree char *line = g_strconcat(cases[i][0], " trapguard.max_ports=16", NULL);
		g_autoptr(GString) said = g_string_new(NULL);

		g_assert_cmpuint(tg_options_parse(&options, line, collect, said), ==, 1);
		g_assert_true(g_str_has_prefix(said->str, cases[i][0]));
		g_assert_nonnull(strstr(said->str, cases[i][1]));
		g_assert_cmpuint(options.report_rate, ==, 1000);
		g_assert_cmpuint(options.report_interval, ==, 10 * TG_SEC);
		g_assert_cmpuint(options.max_ports, ==, 16);
	}
}

static void test_any_line_stays_in_range(void)
{
	static const char *const pieces[] = { "trapguard.",
					      "trapguard.report_window=",
					      "trapguard.report_timeout=",
					      " ",
					      "=",
					      "\"",
					      "'",
					      ",",
					      "-",
					      "0",
					      "7",
					      "99999999999",
					      ".",
					      "ms",
					      "\n",
					      "\x1b",
					      "\xff" };
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	struct tg_options options;

	for (int i = 0; i < 20000; i++) {
		g_autoptr(GString) line = g_string_new(NULL);
		g_autoptr(GString) said = g_string_new(NULL);

		for (int n = 0; n < i % 12; n++)
			g_string_append(line, pieces[g_rand_int(random) % G_N_ELEMENTS(pieces)]);
		tg_options_parse(&options, line->str, collect, said);
		g_assert_true(options.report_window >= 1 && options.report_window <= 64);
		g_assert_cmpuint(options.report_timeout, >=, 50 * TG_MSEC);
		g_assert_cmpuint(options.report_timeout, <=, TG_MINUTE);
	}
}

/* Splits a document at `marker`, and expects one entry for each option, in the table's order. */
static void check_document(const char *name, const char *marker, const char *equals)
{
	const char *top = g_getenv("TG_SRCDIR");
	g_autofree char *path = g_build_filename(top ? top : ".", name, NULL);
	g_autofree char *text = NULL;
	g_auto(GStrv) entries = NULL;
	char **entry;

	g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
	entries = g_strsplit(text, marker, -1);
	entry = entries + 1;
	for (const struct tg_option *option = tg_option_table; option->key; option++, entry++) {
		g_autofree char *head = g_strconcat(option->key, equals, option->fallback, NULL);
		g_autofree char *allowed = tg_option_allowed(option);
		g_autofree char *found = NULL;
		const char *range;

		g_assert_nonnull(*entry);
		found = g_strndup(*entry, strcspn(*entry, "\n"));
		if (g_str_has_suffix(found, "\\&")) /* an empty value, in the manual */
			found[strlen(found) - 2] = '\0';
		g_assert_cmpstr(found, ==, head);
		range = strstr(*entry, allowed);
		g_assert_true(range && !g_ascii_isalnum(range[strlen(allowed)]));
	}
	g_assert_null(*entry);
}

static void test_sample_matches_table(void)
{
	check_document("config/opensm.conf.sample", "\n# trapguard.", "=");
}

static void test_manual_matches_table(void)
{
	check_document("man/trapguard-options.5", "\n.It Cm trapguard.", " Ns = Ns Li ");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/value/durations", test_durations);
	g_test_add_func("/value/duration-round-trip", test_duration_round_trip);
	g_test_add_func("/value/counts", test_counts);
	g_test_add_func("/options/defaults", test_defaults);
	g_test_add_func("/options/as-people-type", test_as_people_type);
	g_test_add_func("/options/wrong-word-changes-nothing", test_wrong_word_changes_nothing);
	g_test_add_func("/options/any-line-stays-in-range", test_any_line_stays_in_range);
	g_test_add_func("/options/sample-matches-table", test_sample_matches_table);
	g_test_add_func("/options/manual-matches-table", test_manual_matches_table);
	return g_test_run();
}
