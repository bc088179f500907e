// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plan/read.h"

#include "plan/dump.h"
#include "plan/ndt.h"

static struct tg_plan_end end_of(struct tg_plan *plan, const struct tg_subnet_port *port)
{
	const bool real = !port->node->guid_made_up;

	return (struct tg_plan_end){ tg_plan_keep(plan, port->node->name) ?: "",
				     .guid = real ? tg_subnet_id(port).guid : 0,
				     real ? port->node->guid : 0, port->number, port->node->type };
}

static bool add_link(struct tg_plan *plan, const struct tg_subnet_port *port)
{
	const struct tg_plan_row row = { { end_of(plan, port), end_of(plan, port->peer) },
					 tg_training_gigabits(port->training),
					 .line = 1 };

	return tg_plan_add_row(plan, row);
}

static void add_dump(struct tg_plan *plan, const struct tg_subnet *subnet)
{
	TG_EACH_SUBNET_NODE (subnet, node)
		TG_EACH_SUBNET_PORT (node, port)
			if (port->peer && tg_subnet_is_first_end(port) && !add_link(plan, port))
				return;
}

void tg_plan_read(struct tg_plan *plan, const char *path, GString *text)
{
	g_autoptr(GError) error = NULL;
	struct tg_subnet *subnet = NULL;

	if (plan->files->len == TG_MOST_PLAN_FILES) {
		tg_plan_complain(&plan->problems, path, 0, "a plan has at most %d files",
				 TG_MOST_PLAN_FILES);
		return;
	}
	g_ptr_array_add(plan->files, g_strdup(path));
	if (tg_check_text(path, text, &error) && !tg_is_dump(text))
		tg_ndt_read(plan, text);
	else if (!error)
		subnet = tg_dump_parse(&TG_DUMP(path), text, &error);
	if (subnet)
		add_dump(plan, subnet);
	if (error)
		tg_plan_complain(&plan->problems, NULL, 0, "%s", error->message);
	tg_subnet_free(subnet);
}
