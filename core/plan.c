// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/plan.h"

#include "core/names.h"

static void warn(struct tg_core *core, const struct tg_plan_problems *read,
		 const struct tg_plan_problems *found)
{
	const struct tg_plan_problems *first =
		read->count && (read->fatal || !found->fatal) ? read : found;
	const unsigned int more = read->count + found->count - 1;
	g_autofree char *others = g_strdup_printf(", and %u more", more);
	struct tg_warning before, after;
	const bool warned = tg_warnings_get(&core->warnings, TG_WARNING_PLAN, &before);

	if (!first->count) {
		tg_warnings_clear(&core->warnings, TG_WARNING_PLAN);
		return;
	}
	tg_warnings_raise(
		&core->warnings, TG_WARNING_PLAN, 0,
		"trapguard scan --plan lists each problem; correct the file, and run trapguard reload",
		"part of the plan cannot be used: %s%s", (char *)first->messages->pdata[0],
		more ? others : "");
	if (tg_warnings_get(&core->warnings, TG_WARNING_PLAN, &after) &&
	    (!warned || strcmp(before.message, after.message)))
		tg_core_say(core, TG_EVENT_OPTION, "%s", after.message);
}

void tg_plan_outdate(struct tg_core *core)
{
	TG_LOCK_SCOPE(&core->discovery.lock);

	core->discovery.plan_followed = false;
}

void tg_plan_set(struct tg_core *core, struct tg_plan *plan)
{
	TG_LOCK_SCOPE(&core->discovery.lock);

	tg_plan_free(core->discovery.plan);
	core->discovery.plan = plan;
	core->discovery.plan_followed = false;
	warn(core, &plan->problems, &(struct tg_plan_problems){ 0 });
}

struct tg_resolution *tg_plan_follow(struct tg_core *core, const struct tg_topology *topology)
{
	struct tg_discovery *discovery = &core->discovery;
	const struct tg_directory *directory = tg_names_lock(core);
	const uint64_t nodes = directory->changes << 32 | directory->present;
	struct tg_resolution *resolution = NULL;

	if (discovery->plan && (!discovery->plan_followed ||
				(discovery->plan->rows->len && discovery->plan_nodes != nodes)))
		resolution = tg_plan_resolve(discovery->plan, directory, topology);
	tg_names_unlock(core);
	discovery->plan_followed = true;
	discovery->plan_nodes = nodes;
	if (resolution)
		warn(core, &discovery->plan->problems, &resolution->problems);
	return resolution;
}
