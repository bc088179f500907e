// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Any bytes as the files of a plan, which form feeds part, and that plan on a small fabric. */
#include "plan/dump.h"
#include "plan/read.h"
#include "plan/resolve.h"
#include "tests/fuzz/text.h"

#define MOST_BYTES 1024 /* more would add time, and reach nothing new */

/* It has two chips of a chassis, a host with two adapters, and one that has yet to boot. */
static const char fabric[] =
	"Switch 65 \"S-0002c90300001000\" # \"MF0;leaf1:MQM9700/U1\" lid 2\n"
	"[1] \"H-0002c90300000100\"[1] # 4xNDR\n"
	"[2] \"H-0002c90300000200\"[1] # 4xNDR\n"
	"[24] \"H-0002c90300000300\"[2] # 4xHDR\n"
	"[33] \"S-0002c90300002000\"[20] # 4xHDR\n"
	"Switch 41 \"S-0002c90300002000\" # \"MF0;core:MCS8500/L01/U2\" lid 3\n"
	"[20] \"S-0002c90300001000\"[33] # 4xHDR\n"
	"[21] \"S-0002c90300003000\"[21] # 4xHDR\n"
	"Switch 81 \"S-0002c90300003000\" # \"MF0;core:MCS8500/L01/U1\" lid 4\n"
	"[21] \"S-0002c90300002000\"[21] # 4xHDR\n"
	"Ca 1 \"H-0002c90300000100\" # \"gpu01 mlx5_0\"\n"
	"[1] \"S-0002c90300001000\"[1] # lid 5 4xNDR\n"
	"Ca 1 \"H-0002c90300000200\" # \"gpu01 mlx5_1\"\n"
	"[1] \"S-0002c90300001000\"[2] # lid 6 4xNDR\n"
	"Ca 2 \"H-0002c90300000300\" # \"MT4129 Mellanox Technologies\"\n"
	"[2] \"S-0002c90300001000\"[24] # lid 7 4xHDR\n";

static struct tg_directory directory;
static struct tg_topology *topology;

static void build_fabric(void)
{
	static struct tg_arena arena;
	g_autoptr(GString) text = g_string_new(fabric);
	struct tg_subnet *subnet = tg_dump_parse(&TG_DUMP("fabric"), text, NULL);

	require(subnet);
	topology = tg_subnet_topology(subnet, true, true);
	tg_directory_init(&directory, &arena);
	require(topology && !arena.failed);
	tg_directory_update(&directory, topology);
	tg_subnet_free(subnet);
}

/* The first fatal problem is kept, however many came before it. */
static void check_problems(const struct tg_plan_problems *problems)
{
	require(problems->messages->len <= MIN(problems->count, TG_MOST_PLAN_PROBLEMS + 1));
	require(problems->messages->len >= MIN(problems->count, TG_MOST_PLAN_PROBLEMS));
	require(problems->count || !problems->fatal);
	for (guint i = 0; i < problems->messages->len; i++) {
		require_message(problems->messages->pdata[i]);
		require(g_str_has_prefix(problems->messages->pdata[i], "file:"));
	}
}

static void check_plan(const struct tg_plan *plan, size_t size)
{
	check_problems(&plan->problems);
	require(plan->files->len <= TG_MOST_PLAN_FILES);
	require(plan->rows->len || plan->problems.fatal);
	for (guint i = 0; i < 2 * plan->rows->len; i++) {
		const struct tg_plan_row *row = tg_plan_row_at(plan, i / 2);
		const struct tg_plan_end *end = &row->ends[i % 2];

		require(row->file < plan->files->len && row->line && row->line <= size);
		require(end->name && end->number < UINT8_MAX && !(end->label && end->number));
		require_clean(end->name, TG_NAME_SIZE);
		require_clean(end->label ?: "", TG_NAME_SIZE);
		require_clean(end->rack ?: "", TG_NAME_SIZE);
	}
}

/* No port has two cables, and no cable has one port twice. */
static void check_resolution(const struct tg_resolution *resolution, const struct tg_plan *plan)
{
	const GPtrArray *cables = resolution->cables;

	check_problems(&resolution->problems);
	require(cables->len + resolution->problems.count <= plan->rows->len);
	require(cables->len == resolution->list.cables->len);
	require(g_hash_table_size(resolution->by_port) == 2 * cables->len);
	for (guint i = 0; i < 2 * cables->len; i++) {
		const struct tg_planned_cable *cable = cables->pdata[i / 2];
		const struct tg_port_id end = cable->ends[i % 2];

		require(end.guid && end.number && tg_resolution_find(resolution, end) == cable);
	}
	for (guint i = 0; i < resolution->list.nodes->len; i++)
		require_clean(g_array_index(resolution->list.nodes, struct tg_node, i).port.name,
			      TG_NAME_SIZE);
}

static void read_files(struct tg_plan *plan, const char *rest, const char *end)
{
	for (const char *next = NULL; next != end; rest = next + 1) {
		g_autoptr(GString) text = NULL;

		next = memchr(rest, '\f', end - rest) ?: end;
		text = g_string_new_len(rest, next - rest);
		tg_plan_read(plan, "file", text);
	}
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct tg_resolution *resolution;
	struct tg_plan *plan;

	if (size > MOST_BYTES)
		return -1;
	if (!topology)
		build_fabric();
	plan = tg_plan_new();
	read_files(plan, (const char *)data, (const char *)data + size);
	check_plan(plan, size);
	resolution = tg_plan_resolve(plan, &directory, topology);
	check_resolution(resolution, plan);
	tg_resolution_free(resolution);
	tg_plan_free(plan);
	return 0;
}
