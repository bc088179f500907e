// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Lists of hosts as Slurm writes them: writing them out, and folding them again. */
#include "config/pattern.h"
#include "tools/print/hosts.h"

static GPtrArray *expanded(const char *list)
{
	g_auto(GStrv) entries = g_strsplit(list, ", ", -1);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (char **entry = entries; *entry; entry++)
		g_assert_true(tg_pattern_expand(*entry, names, 1000));
	return names;
}

static char *joined(GPtrArray *names)
{
	GString *text = g_string_new(NULL);

	for (guint i = 0; i < names->len; i++)
		g_string_append_printf(text, "%s%s", i ? " " : "", (char *)names->pdata[i]);
	return g_string_free(text, FALSE);
}

static void test_ranges(void)
{
	static const char *const cases[][3] = {
		{ "gpu[08-10,12]", "gpu08 gpu09 gpu10 gpu12", "gpu[08-10,12]" },
		{ "n[9-10], login", "n9 n10 login", "n[9-10], login" },
		{ "r[1-2]n[1,3]", "r1n1 r1n3 r2n1 r2n3", "r1n[1,3], r2n[1,3]" },
		{ "n[5-1], a[b], 17", "n[5-1] a[b] 17", "n[5-1], a[b], 17" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_autoptr(GPtrArray) names = expanded(cases[i][0]);
		g_autofree char *text = joined(names);
		const struct tg_text folded = tg_hosts_text(names);

		g_assert_cmpstr(text, ==, cases[i][1]);
		g_assert_cmpstr(folded.str, ==, cases[i][2]);
	}
}

static int by_name(const void *a, const void *b)
{
	return tg_host_order(*(char *const *)a, *(char *const *)b);
}

static void test_folding_loses_no_name(void)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);

	for (int round = 0; round < 1000; round++) {
		g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free), again = NULL;
		g_autofree char *before = NULL, *after = NULL;

		for (int i = 0; i < 12; i++)
			g_ptr_array_add(names, g_strdup_printf("%s%0*d",
							       g_rand_boolean(random) ? "n" : "n-",
							       g_rand_int_range(random, 1, 3),
							       g_rand_int_range(random, 7, 13)));
		g_ptr_array_sort(names, by_name);
		again = expanded(tg_hosts_text(names).str);
		before = joined(names);
		after = joined(again);
		g_assert_cmpstr(after, ==, before);
	}
}

static void test_limits(void)
{
	g_autoptr(GPtrArray) names = expanded("a[1-300]b");
	const struct tg_text text = tg_hosts_text(names);

	g_assert_true(g_str_has_suffix(text.str, "a19b and 281 more"));
	g_assert_false(tg_pattern_expand("n[0-18446744073709551615]", names, 1000));
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/hosts/ranges", test_ranges);
	g_test_add_func("/hosts/folding", test_folding_loses_no_name);
	g_test_add_func("/hosts/limits", test_limits);
	return g_test_run();
}
