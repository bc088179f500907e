// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What names a port, and what a description says of its node. */
#include <glib.h>

#include "fabric/names.h"
#include "config/port-spec.h"
#include "config/value.h"

static struct tg_port port_named(const char *name)
{
	struct tg_port port = { { 0xe09d730300858d88, 35 }, .type = TG_NODE_HOST };

	g_strlcpy(port.name, name, sizeof(port.name));
	return port;
}

static void test_matches(void)
{
	static const struct {
		const char *typed, *name;
		enum tg_match match;
	} cases[] = {
		{ "leaf1/35", "MF0;leaf1:MQM8700/U1", TG_MATCH_SHORT },
		{ "leaf1/30-40", "MF0;LEAF1:MQM8700/U1", TG_MATCH_SHORT },
		{ "leaf1/1-34", "MF0;leaf1:MQM8700/U1", TG_MATCH_NONE },
		{ "leaf1", "MF0;leaf10:MQM8700/U1", TG_MATCH_NONE },
		{ "MF0;leaf1:MQM8700/U1/35", "MF0;leaf1:MQM8700/U1", TG_MATCH_NAME },
		{ "MF0;a.b:MQM8700/U1", "a.b", TG_MATCH_SHORT },
		{ "0xe09d730300858d88/35", "leaf1", TG_MATCH_NUMBER },
		{ "core", "MF0;core:CS8500/L02/U1", TG_MATCH_SHORT },
		{ "core/L02/35", "MF0;core:CS8500/L02/U1", TG_MATCH_SHORT },
		{ "core/L01", "MF0;core:CS8500/L02/U1", TG_MATCH_NONE },
		{ "sm2", "sm2 HCA-1", TG_MATCH_FIRST_WORD },
		{ "sm2", "sm2.example.org HCA-1", TG_MATCH_SHORT },
		{ "sm2 hca-1", "sm2.example.org HCA-1", TG_MATCH_SHORT },
		{ "sm2 HCA-2", "sm2.example.org HCA-1", TG_MATCH_NONE },
		{ "sm2.example.org", "sm2 HCA-1", TG_MATCH_SHORT },
		{ "sm2.example.com", "sm2.example.org HCA-1", TG_MATCH_NONE },
		{ "10.0.0.2", "10 HCA-1", TG_MATCH_NONE },
		{ "gpu[01-16]", "gpu07 mlx5_0", TG_MATCH_SHORT },
		{ "gpu[01-16]", "gpu7 mlx5_0", TG_MATCH_NONE },
		{ "gpu[1-16]", "gpu07", TG_MATCH_NONE },
		{ "gpu[1-16]", "gpu160", TG_MATCH_NONE },
		{ "r[1,3]n[8-12]", "r3n12.example.org", TG_MATCH_SHORT },
		{ "r[1,3]n[8-12]", "r2n12", TG_MATCH_NONE },
		{ "slot[3]", "slot[3]", TG_MATCH_NAME },
		{ "MT4129@858d88/35", "MT4129 ConnectX7", TG_MATCH_SHORT },
		{ "MT4129@858d89", "MT4129 ConnectX7", TG_MATCH_NONE },
		{ "other@858d88", "MT4129 ConnectX7", TG_MATCH_NONE },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		const struct tg_port port = port_named(cases[i].name);
		struct tg_port_spec spec;

		g_test_message("%s", cases[i].typed);
		g_assert_null(tg_port_spec_parse(&spec, cases[i].typed, strlen(cases[i].typed)));
		g_assert_cmpint(tg_port_spec_match(&spec, &port), ==, cases[i].match);
		g_assert_true(!cases[i].match || tg_port_spec_may_match(&spec, port.name));
	}
}

static void test_host_names(void)
{
	static const char *const cases[][2] = {
		{ "luna-0123 mlx5_4", "luna-0123" },
		{ "sm2.example.org HCA-1", "sm2.example.org" },
		{ "localhost2", "localhost2" },
		{ "localhost HCA-1", "" },
		{ "localhost.localdomain", "" },
		{ "MT4129 ConnectX7   Mellanox Technologies", "" },
		{ "Mellanox Technologies Aggregation Node", "" },
		{ "a;reboot", "" },
		{ "-rf", "" },
		{ "gpu[1-99]", "" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		const struct tg_port port = port_named(cases[i][0]);

		g_assert_cmpmem(port.name, tg_host_name_length(&port), cases[i][1],
				strlen(cases[i][1]));
	}
}

static void test_labels_as_names(void)
{
	static const struct {
		const char *typed, *name;
		uint8_t panel, number;
		bool matches;
	} cases[] = {
		{ "leaf1/12/2", "MF0;leaf1:MQM9700/U1", TG_PANEL_NDR, 24, true },
		{ "MF0;leaf1:MQM9700/U1/1/12/2", "MF0;leaf1:MQM9700/U1", TG_PANEL_NDR, 24, true },
		{ "'my leaf'/12/2", "my leaf", TG_PANEL_NDR, 24, true },
		{ "leaf1/12/2", "leaf1", TG_PANEL_NDR, 2, false },
		{ "leaf1/12/2", "leaf2", TG_PANEL_NDR, 24, false },
		{ "leaf1/12/2", "leaf1", TG_PANEL_UNKNOWN, 24, false },
		{ "leaf1/12/0", "leaf1", TG_PANEL_NDR, 22, false },
		{ "leaf1/12/1-2", "leaf1", TG_PANEL_NDR, 24, true },
		{ "leaf1/12/1-3", "leaf1", TG_PANEL_NDR, 25, false },
		{ "leaf1/12", "leaf1", TG_PANEL_HDR_SPLIT, 12, true },
		{ "leaf1/12", "leaf1", TG_PANEL_HDR_SPLIT, 23, false },
		{ "leaf1/1/12", "leaf1", TG_PANEL_HDR, 12, true },
		{ "leaf1/1/12/2/2", "leaf1", TG_PANEL_NDR_SPLIT, 48, true },
		{ "rack/03/2", "rack/03", TG_PANEL_UNKNOWN, 2, true },
		{ "rack/3/12/2", "rack/3", TG_PANEL_NDR, 24, true },
		{ "7/1/2/3/4/5", "7/1/2/3/4", TG_PANEL_UNKNOWN, 5, true },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		struct tg_port port = port_named(cases[i].name);

		port.panel = cases[i].panel;
		port.id.number = cases[i].number;
		g_test_message("%s", cases[i].typed);
		g_assert_cmpint(tg_port_list_has(cases[i].typed, &port), ==, cases[i].matches);
	}
}

static void test_a_printed_label_names_only_its_port(void)
{
	struct tg_port port = port_named("leaf1");

	for (port.panel = TG_PANEL_HDR; port.panel < TG_PANELS; port.panel++)
		for (unsigned int number = 1; number <= 128; number++) {
			g_autofree char *typed = NULL;

			port.id.number = number;
			if (!tg_label_of(&port).count)
				break;
			typed = g_strconcat("leaf1/", tg_label_text(&port).str, NULL);
			for (port.id.number = 0; port.id.number < UINT8_MAX; port.id.number++)
				g_assert_cmpint(tg_port_list_has(typed, &port), ==,
						port.id.number == number);
		}
}

static void test_weeks(void)
{
	char text[TG_DURATION_SIZE];
	tg_time duration;

	g_assert_true(tg_parse_duration("2 Weeks", &duration));
	g_assert_cmpstr(tg_format_duration(duration, text), ==, "14d");
	g_assert_true(tg_parse_duration("1w2d", &duration));
	g_assert_cmpstr(tg_format_duration(duration, text), ==, "9d");
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/names/matches", test_matches);
	g_test_add_func("/names/labels", test_labels_as_names);
	g_test_add_func("/names/printed-labels", test_a_printed_label_names_only_its_port);
	g_test_add_func("/names/hosts", test_host_names);
	g_test_add_func("/names/weeks", test_weeks);
	return g_test_run();
}
