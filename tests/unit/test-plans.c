// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Plans as sites keep them, the ports that their rows mean, and the labels of front panels. */
#include "fabric/labels.h"
#include "plan/dump.h"
#include "plan/read.h"
#include "plan/resolve.h"

#define HEADER "StartDevice,StartPort,EndDevice,EndPort,Speed,LinkType\n"
#define NO_PLAN \
	"p: this is neither the output of ibnetdiscover nor a plan with the columns StartDevice, StartPort, EndDevice and EndPort"
#define NO_CABLE "p: no row of the plan describes a cable"

static const char fabric[] = "Switch 65 \"S-000000000000a000\" # \"MF0;leaf1:MQM9700/U1\"\n"
			     "[24] \"H-000000000000c000\"[1] # 4xNDR\n"
			     "[33] \"S-000000000000b000\"[20] # 4xHDR\n"
			     "Switch 41 \"S-000000000000b000\" # \"MF0;core:MCS8500/L16/U2\"\n"
			     "[20] \"S-000000000000a000\"[33] # 4xHDR\n"
			     "Ca 1 \"H-000000000000c000\" # \"gpu01 mlx5_0\"\n"
			     "[1] \"S-000000000000a000\"[24] # 4xNDR\n";

static struct tg_plan *add_file(struct tg_plan *plan, const char *text)
{
	g_autoptr(GString) copy = g_string_new(text);

	tg_plan_read(plan, "p", copy);
	return plan;
}

static void list_problems(GString *list, const struct tg_plan_problems *problems)
{
	for (guint i = 0; i < problems->messages->len; i++)
		g_string_append_printf(list, "%s\n", (char *)problems->messages->pdata[i]);
}

static void list_end(GString *list, const struct tg_plan_end *end)
{
	g_string_append_printf(list, " %s", end->name);
	if (end->number)
		g_string_append_printf(list, "[%u]", end->number);
	if (end->label)
		g_string_append_printf(list, "<%s>", end->label);
	if (end->rack)
		g_string_append_printf(list, "(%s)", end->rack);
}

/* Each row as its line, its ends and its Gb/s; and then the problems. */
static void assert_read(const char *text, const char *expected)
{
	g_autoptr(GString) list = g_string_new(NULL);
	struct tg_plan *plan = add_file(tg_plan_new(), text);

	for (guint i = 0; i < plan->rows->len; i++) {
		const struct tg_plan_row *row = tg_plan_row_at(plan, i);

		g_string_append_printf(list, "%u:", row->line);
		list_end(list, &row->ends[0]);
		list_end(list, &row->ends[1]);
		g_string_append_printf(list, " %u\n", row->gigabits);
	}
	list_problems(list, &plan->problems);
	g_assert_cmpstr(g_strchomp(list->str), ==, expected);
	tg_plan_free(plan);
}

static void test_forms_of_a_file(void)
{
	static const char *const texts[] = {
		"#StartDevice,StartPort,EndDevice,EndPort\na,Port 1,b,Port 2\n",
		"#Fields:StartDevice;StartPort;EndDevice;EndPort\r\na;1;b;2\r\n;;;\r\n",
		"STARTDEVICE\tstartport\tEnd Device\tend_port\ra\tPORT 1\tb\tp2",
		"| StartDevice | StartPort | EndDevice | EndPort |\n| a | 1 | b | 2 |\n",
		"\xef\xbb\xbf\"StartDevice\",\"StartPort\",\"EndDevice\",\"EndPort\"\n\"a\",1.0,b,2.0",
		",EndPort,EndDevice,Length,StartPort,StartDevice\n,Port\u00a02, b ,10,1,a\n",
	};

	for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
		assert_read(texts[i], "2: a[1] b[2] 0");
}

static void test_rows_that_are_no_cables(void)
{
	assert_read("Hall 2; cabling\n\n" HEADER "# a,1,b,1\n"
		    "a,2,b,2,,Data\n"
		    ",,,,,,a table beside it\n" HEADER "a,3,m,3,,MGMT\n"
		    "a,4,b,4,,,\"a note\nof two lines\"\n"
		    "\"a\n\",5,b,5\n",
		    "5: a[2] b[2] 0\n9: a[4] b[4] 0\n11: a[5] b[5] 0");
}

static void test_ports(void)
{
	assert_read(HEADER "core,Blade 16_Port 2/20,core,blade 3_port 1/7\n"
			   "a,Port 12/2,b,1/12/2/2\n"
			   "GPU01,GPU01 mlx5_0,gpu02,mlx5_1\n"
			   "gpu03.example.org,gpu03 HCA-1,a,254\n",
		    "2: core/L16/U2[20] core/L03[7] 0\n"
		    "3: a<12/2> b<1/12/2/2> 0\n"
		    "4: GPU01 mlx5_0 gpu02 mlx5_1 0\n"
		    "5: gpu03 HCA-1 a[254] 0");
	assert_read(
		"StartDevice,StartPort,StartDeviceLocation,EndDevice,EndPort,EndDeviceLocation\n"
		"a\33,1,R1,b,2,\"R2, U4\"\n",
		"2: a?[1](R1) b[2](R2, U4) 0");
}

static void test_speeds(void)
{
	static const char *const speeds[] = { "400000",	  "400,000",  "400.000",      "400 000",
					      "400000.0", "4.00E+05", "4,00E+05",     "4e5",
					      "400",	  "400G",     "400 Gb/s",     "400000 Mbps",
					      "ndr",	  "8xHDR",    "NDR 400Gbit/s" };

	for (size_t i = 0; i < G_N_ELEMENTS(speeds); i++) {
		g_autofree char *text = g_strdup_printf(HEADER "a,1,b,2,\"%s\"", speeds[i]);

		assert_read(text, "2: a[1] b[2] 400");
	}
	assert_read(HEADER "a,1,b,2,NDR200", "2: a[1] b[2] 200");
	assert_read(HEADER "a,1,b,2,fast",
		    "2: a[1] b[2] 0\np:2: Speed 'fast' is not like 400000, 400G or NDR");
}

static void test_wrong_rows(void)
{
	static const char *const ports[] = { "Port 0", "255", "Port x", "Blade 1_Port 1/2/3",
					     "12-Feb" };

	assert_read(HEADER "a,1,b,1\r\n\r\na,2,,2\r\na\r\n",
		    "2: a[1] b[1] 0\np:4: EndDevice is empty\np:5: StartPort is empty");
	assert_read(HEADER "a,1,b,1\na,2,b,2,,,\"new\na,3,b,3\n",
		    "2: a[1] b[1] 0\n"
		    "p:3: a quote is never closed, so nothing from here on is read");
	for (size_t i = 0; i < G_N_ELEMENTS(ports); i++) {
		g_autofree char *text = g_strdup_printf(HEADER "a,1,b,%s", ports[i]);
		g_autofree char *expected = g_strdup_printf(
			NO_CABLE
			"\np:2: EndPort '%s' is not like 'Port 21', '12/2', 'Blade 16_Port 2/20' or 'gpu01 mlx5_0'",
			ports[i]);

		assert_read(text, expected);
	}
}

static void test_wrong_files(void)
{
	assert_read("", "p: the file is empty");
	assert_read("PK\3\4", "p: the file is a spreadsheet or an archive; save it as CSV");
	assert_read("from,to\na,b\n", NO_PLAN);
	assert_read(HEADER, NO_CABLE);
	assert_read("Plan\nStartDevice;EndDevice;EndPort\na;b;1\n",
		    "p: the header in line 2 has no column StartPort");
	assert_read("Switch 8 \"a\"\n[1] \"b\"[1]\n",
		    "p:2: node b is missing; is the file truncated?");
}

static void test_dump_as_plan(void)
{
	assert_read(fabric, "1: MF0;leaf1:MQM9700/U1[24] gpu01 mlx5_0[1] 400\n"
			    "1: MF0;leaf1:MQM9700/U1[33] MF0;core:MCS8500/L16/U2[20] 200");
}

static char *repeat(const char *before, const char *line, unsigned int count, const char *after)
{
	GString *text = g_string_new(before);

	while (count--)
		g_string_append(text, line);
	return g_string_free(g_string_append(text, after), FALSE);
}

static void assert_fatal(struct tg_plan *plan, const char *message)
{
	g_assert_true(plan->problems.fatal);
	g_assert_cmpstr(plan->problems.messages->pdata[0], ==, message);
	tg_plan_free(plan);
}

static void test_limits_of_a_file(void)
{
	g_autofree char *titled = repeat("", "title\n", 100, HEADER "a,1,b,2");
	g_autofree char *buried = repeat("", "title\n", 101, HEADER "a,1,b,2");
	g_autofree char *endless = repeat(HEADER, "\n", 2000000, "");
	g_autofree char *wrong = repeat(HEADER, "a\n", 150, "");
	struct tg_plan *plan = add_file(tg_plan_new(), wrong);

	assert_read(titled, "102: a[1] b[2] 0");
	assert_read(buried, NO_PLAN);
	assert_read(endless, "p: the file is too large: the limit is 2000000 lines");
	g_assert_cmpuint(plan->problems.count, ==, 151);
	g_assert_cmpuint(plan->problems.messages->len, ==, 101);
	assert_fatal(plan, NO_CABLE);
}

static void test_limits_of_a_plan(void)
{
	struct tg_plan *plan = tg_plan_new();

	for (int i = 0; i < 16; i++)
		g_assert_false(add_file(plan, HEADER "a,1,b,2")->problems.fatal);
	assert_fatal(add_file(plan, HEADER "a,1,b,2"), "p: a plan has at most 16 files");

	plan = tg_plan_new();
	g_array_set_size(plan->rows, 524287);
	g_assert_false(add_file(plan, HEADER "a,1,b,2")->problems.fatal);
	add_file(plan, HEADER "a,1,b,2\na,2,b,3");
	g_assert_cmpuint(plan->rows->len, ==, 524288);
	assert_fatal(plan, "p: the plan is too large: the limit is 524288 rows");
}

/* Each cable as its two port GUIDs and numbers, with 0 for a made-up GUID; and the problems. */
static void assert_resolved(const char *rows, const char *expected)
{
	g_autoptr(GString) dump = g_string_new(fabric), list = g_string_new(NULL);
	g_autofree char *text = g_strconcat(HEADER, rows, NULL);
	struct tg_subnet *subnet = tg_dump_parse(&TG_DUMP("fabric"), dump, NULL);
	struct tg_topology *topology = tg_subnet_topology(subnet, true, true);
	struct tg_plan *plan = add_file(tg_plan_new(), text);
	struct tg_directory directory = { 0 };
	struct tg_resolution *resolution;
	TG_ARENA(arena);

	tg_directory_init(&directory, &arena);
	tg_directory_update(&directory, topology);
	resolution = tg_plan_resolve(plan, &directory, topology);
	for (guint i = 0; i < 2 * resolution->cables->len; i++) {
		const struct tg_planned_cable *cable = resolution->cables->pdata[i / 2];
		const struct tg_port_id end = cable->ends[i % 2];

		g_string_append_printf(list, "%x/%u%c",
				       tg_is_made_up(end.guid) ? 0 : (guint)end.guid, end.number,
				       i % 2 ? '\n' : ' ');
	}
	list_problems(list, &resolution->problems);
	g_assert_cmpstr(g_strchomp(list->str), ==, expected);
	tg_resolution_free(resolution);
	tg_plan_free(plan);
	tg_topology_free(topology);
	tg_subnet_free(subnet);
}

static void test_resolving(void)
{
	assert_resolved("GPU01,GPU01 MLX5_0,LEAF1,12/2\n"
			"leaf1,33,CORE,Blade 16_Port 2/20\n"
			"leaf1,24,gpu01,1\n"
			"leaf1,1,gpu02,mlx5_0\n",
			"c001/1 a000/24\na000/33 b000/20\na000/1 0/1");
	assert_resolved("leaf1,1,x,1\nleaf1,1,y,1\nleaf1,66,z,1\nleaf1,2,leaf1,1/2\nleaf1,40/1,z,1",
			"a000/1 0/1\n"
			"p:3: that port of \"leaf1\" has another cable at p:2\n"
			"p:4: \"leaf1\" has no port 66\n"
			"p:5: the cable begins and ends at one port\n"
			"p:6: \"leaf1\" has no port 40/1");
	assert_resolved(
		"x,1,y,1",
		"p: the plan matches nothing: the fabric has none of its nodes, such as \"x\"");
}

static void test_labels(void)
{
	enum {
		HDR = 41,
		NDR = 65,
		SPLIT_HDR = 81,
		SPLIT_NDR = 129
	};
	static const struct {
		const char *label;
		uint8_t model, port;
	} cases[] = {
		{ "1/1", NDR, 1 },
		{ "12/2", NDR, 24 },
		{ "32/2", NDR, 64 },
		{ "1/12/2", NDR, 24 },
		{ "12", NDR, 0 },
		{ "12/3", NDR, 0 },
		{ "0/1", NDR, 0 },
		{ "33/2", NDR, 0 },
		{ "12/2/2", NDR, 0 },
		{ "12/2", SPLIT_NDR, 47 },
		{ "12/2/2", SPLIT_NDR, 48 },
		{ "1/12/2/2", SPLIT_NDR, 48 },
		{ "12", HDR, 12 },
		{ "1/12", HDR, 12 },
		{ "12/2", HDR, 0 },
		{ "12", SPLIT_HDR, 23 },
		{ "12/2", SPLIT_HDR, 24 },
		{ "1/12/2", SPLIT_HDR, 24 },
		{ "12/x", SPLIT_HDR, 0 },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		g_test_message("%s of %u ports", cases[i].label, cases[i].model);
		g_assert_cmpuint(tg_label_port(cases[i].label, cases[i].model), ==, cases[i].port);
	}
}

int main(int argc, char **argv)
{
	g_test_init(&argc, &argv, NULL);
	g_test_add_func("/plans/forms-of-a-file", test_forms_of_a_file);
	g_test_add_func("/plans/rows-that-are-no-cables", test_rows_that_are_no_cables);
	g_test_add_func("/plans/ports", test_ports);
	g_test_add_func("/plans/speeds", test_speeds);
	g_test_add_func("/plans/wrong-rows", test_wrong_rows);
	g_test_add_func("/plans/wrong-files", test_wrong_files);
	g_test_add_func("/plans/dump-as-plan", test_dump_as_plan);
	g_test_add_func("/plans/limits-of-a-file", test_limits_of_a_file);
	g_test_add_func("/plans/limits-of-a-plan", test_limits_of_a_plan);
	g_test_add_func("/plans/resolving", test_resolving);
	g_test_add_func("/plans/labels", test_labels);
	return g_test_run();
}
