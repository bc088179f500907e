// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/input.h"

#include <errno.h>

#include "plan/read.h"
#include "tools/cli/name-map.h"
#include "trap/text.h"

#define MAX_SIZE ((size_t)TG_MOST_INPUT_MIB << 20)

/* A pipe has no size to ask for, so this stops just past the limit. */
static GString *load(const char *path)
{
	FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "re");
	GString *text = g_string_new(NULL);
	char block[BUFSIZ];

	while (file && text->len <= MAX_SIZE && !feof(file) && !ferror(file))
		g_string_append_len(text, block, (gssize)fread(block, 1, sizeof(block), file));
	if (!file || ferror(file))
		tg_die("%s: %s", path, g_strerror(errno));
	if (file != stdin)
		fclose(file);
	if (text->len > MAX_SIZE)
		tg_die("%s: the file is too large: the limit is %d MiB", path, TG_MOST_INPUT_MIB);
	return text;
}

struct tg_subnet *tg_read_dump(struct tg_dump dump)
{
	g_autoptr(GString) text = load(dump.path);
	g_autoptr(GError) error = NULL;
	struct tg_subnet *subnet = tg_dump_parse(&dump, text, &error);

	if (dump.command_line)
		tg_note("%s:%u: lines with do or include are not obeyed", dump.path,
			dump.command_line);
	if (!subnet)
		tg_die("%s", error->message);
	tg_rename_nodes(subnet);
	return subnet;
}

struct tg_plan *tg_read_plan(char *const *paths)
{
	struct tg_plan *plan = paths ? tg_plan_new() : NULL;

	for (; paths && *paths && !plan->problems.fatal; paths++) {
		g_autoptr(GString) text = load(*paths);

		tg_plan_read(plan, *paths, text);
	}
	if (plan && plan->problems.fatal) {
		for (guint i = 1; i < plan->problems.messages->len; i++)
			tg_note("%s", (char *)plan->problems.messages->pdata[i]);
		tg_die("%s", (char *)plan->problems.messages->pdata[0]);
	}
	return plan;
}

void tg_rename_nodes(struct tg_subnet *subnet)
{
	TG_EACH_SUBNET_NODE (subnet, node)
		if (tg_map_name(node->guid))
			tg_text_clean(node->name, sizeof(node->name), tg_map_name(node->guid));
}
