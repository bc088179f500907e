// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Sizes, switches, paths, and ports alone and in lists. */
#include <glib.h>
#include <string.h>

#include "config/options.h"
#include "config/port-spec.h"

/* `expected` is the value as it is printed, or NULL if the text must be refused. */
static void check(const char *key, const char *text, const char *expected)
{
	g_autofree char *line =
		g_strdup_printf("trapguard.%s=%s trapguard.report_rate=7", key, text);
	const struct tg_option *option = tg_option_table;
	g_autofree char *value = NULL;
	struct tg_options options;
	const unsigned int wrong = tg_options_parse(&options, line, NULL, NULL);

	while (strcmp(option->key, key) != 0)
		option++;
	value = tg_option_value(option, &options);
	g_assert_cmpstr(value, ==, expected ? expected : option->fallback);
	g_assert_cmpuint(wrong, ==, !expected);
	g_assert_cmpuint(options.report_rate, ==, 7);
}

static void test_sizes(void)
{
	check("journal_size", "4096", "4K");
	check("journal_size", "5000", "5000");
	check("journal_size", "2MiB", "2M");
	check("journal_size", "1gb", "1G");
	check("journal_size", "'8 M'", "8M");
	check("journal_size", "8192 K", "8M");
	check("journal_size", "8192 MB", NULL);
	check("journal_size", "4095", NULL);
	check("journal_size", "1.5M", NULL);
	check("journal_size", "17179869185G", NULL);
}

static void test_switches(void)
{
	check("dry_run", "TRUE", "yes");
	check("dry_run", "On", "yes");
	check("dry_run", "1", "yes");
	check("dry_run", "off", "no");
	check("dry_run", "maybe", NULL);
	check("dry_run", "", NULL);
}

static void test_paths(void)
{
	g_autofree char *too_long = g_strnfill(108, '/');

	check("socket", "/run/a.sock, other", "/run/a.sock");
	check("socket", "\"/run/a b\"", "/run/a b");
	check("socket", "a.sock", NULL);
	check("socket", too_long + 1, too_long + 1);
	check("socket", too_long, NULL);
}

static void test_lists(void)
{
	static const char *const lists[] = {
		"a/1,b/2",
		"a/1, b/2",
		"a/1 , b/2",
		"a/1 ,b/2",
		"\"a/1, b/2\"",
		"'a'/1, 'b'/2",
		"'a/1', 'b/2'",
		"a/1,\tb/2,",
		"a/1, b/2, x=y",
		"MF0;x:Q/U1/3, a/1, b/2; --other",
		"a/1, trapguard.protect=b/2",
		"'c d/3', a/1, b/2",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
		g_autofree char *line = g_strconcat("trapguard.protect=", lists[i], NULL);
		struct tg_port a = { .id = { 1, 1 }, .name = "a" };
		struct tg_port b = { .id = { 2, 2 }, .name = "b" };
		struct tg_options options;

		g_test_message("%s", line);
		g_assert_cmpuint(tg_options_parse(&options, line, NULL, NULL), ==, 0);
		g_assert_true(tg_port_list_has(options.protect, &a));
		g_assert_true(tg_port_list_has(options.protect, &b));
		b.id.number = 1;
		g_assert_false(tg_port_list_has(options.protect, &b));
	}
	check("protect", "a/1,", "a/1");
	check("protect", "'a/1,' trapguard.protect=b/2", "a/1,b/2");
	check("protect", "a/1 other", "a/1");
	check("protect", "a/1, b/256", NULL);
}

static void keep(void *copy, const char *message)
{
	*(char **)copy = g_strdup(message);
}

static void test_kept_value_is_printable(void)
{
	static const char *const keys[] = { "protect", "journal", "socket_group" };

	for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
		g_autofree char *too_long = g_strnfill(TG_LIST_SIZE, '/');
		g_autofree char *line = g_strdup_printf("trapguard.%s='/a\033\nb' trapguard.%s=%s",
							keys[i], keys[i], too_long);
		g_autofree char *message = NULL;
		struct tg_options options;

		g_assert_cmpuint(tg_options_parse(&options, line, keep, &message), ==, 1);
		g_assert_true(g_str_has_suffix(message, "it stays /a\\x1b\\x0ab"));
	}
}

static void test_specs(void)
{
	static const struct tg_port end = { .id = { 0x0002c90000100051, 1 },
					    .node_guid = 0x0002c90000100050,
					    .lid = 16,
					    .lmc = 1,
					    .name = "node7 HCA/U1" };
	static const struct {
		const char *text;
		enum tg_match match;
	} cases[] = {
		{ "0x2c90000100051/1", TG_MATCH_NUMBER },
		{ "0002:C900:0010:0050", TG_MATCH_NUMBER },
		{ "17/1", TG_MATCH_NUMBER },
		{ "0x10 / 1", TG_MATCH_NUMBER },
		{ "18/1", TG_MATCH_NONE },
		{ "0x0000000000000010/1", TG_MATCH_NONE },
		{ "NODE7 hca/u1/1", TG_MATCH_NAME },
		{ "'node7 HCA/U1'", TG_MATCH_NAME },
		{ "node7/1", TG_MATCH_FIRST_WORD },
		{ "node/1", TG_MATCH_NONE },
		{ "node7/2", TG_MATCH_NONE },
	};
	static const char *const bad[] = { "", "/1", "a/", "a/256", "a/-1", "a/1x" };
	g_autofree char *too_long = g_strnfill(TG_NAME_SIZE, 'a');
	struct tg_port_spec spec;

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_assert_null(tg_port_spec_parse(&spec, cases[i].text, strlen(cases[i].text)));
		g_assert_cmpint(tg_port_spec_match(&spec, &end), ==, cases[i].match);
	}
	for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
		g_assert_nonnull(tg_port_spec_parse(&spec, bad[i], strlen(bad[i])));
	g_assert_null(tg_port_spec_parse(&spec, too_long, TG_NAME_SIZE - 1));
	g_assert_nonnull(tg_port_spec_parse(&spec, too_long, TG_NAME_SIZE));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/option-types/sizes", test_sizes);
	g_test_add_func("/option-types/switches", test_switches);
	g_test_add_func("/option-types/paths", test_paths);
	g_test_add_func("/option-types/lists", test_lists);
	g_test_add_func("/option-types/specs", test_specs);
	g_test_add_func("/option-types/kept-value-is-printable", test_kept_value_is_printable);
	return g_test_run();
}
