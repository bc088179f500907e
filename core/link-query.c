// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/link-query.h"

#include <glib.h>

#include "core/lock.h"
#include "core/mads.h"

#define STEPS_PER_TURN 64
#define RETRY_GAP (30 * TG_SEC)

void tg_link_queries_want(struct tg_core *core)
{
	core->links.wanted = true;
	tg_core_wake(core);
}

static bool choose_link(struct tg_core *core)
{
	struct tg_link_queries *links = &core->links;

	links->answered = 0;
	if (links->cursor == TG_NO_SLOT && !atomic_exchange(&links->wanted, false))
		return false;
	links->cursor = links->cursor == TG_NO_SLOT ? 0 : links->cursor;
	if (TG_READ_LEDGER(core, tg_ledger_next_untrained, &links->cursor, &links->of_node))
		return true;
	links->cursor = TG_NO_SLOT;
	if (links->wanted)
		tg_core_wake(core);
	return false;
}

static void ask(struct tg_core *core, const struct tg_link_end *end, unsigned int side)
{
	struct tg_mad mad = { TG_LINK_QUEUE,
			      side,
			      .route = end->route,
			      .guid = end->id.guid,
			      .attribute = TG_PORT_INFO,
			      .modifier = end->id.number | TG_EXTENDED_SPEEDS };

	tg_mads_submit_keyed(core, &mad);
}

static struct tg_training training_of(const struct tg_link_end *end)
{
	return tg_training_of_port(&end->info, end->extended_speeds, end->vendor_info);
}

/* Under both locks. It hands the link to the ledger, or else asks one of its ports. */
static void advance(struct tg_core *core, struct tg_ledger *ledger)
{
	struct tg_link_end ends[2];

	if (TG_SM(core, settings).state != TG_SM_MASTER ||
	    !TG_SM(core, link, core->links.of_node, ends))
		return;
	for (unsigned int side = 0; side < 2; side++) {
		if (core->links.answered >> side & 1) {
			ends[side].info = core->links.answers[side];
		} else if (ends[side].extended_speeds &&
			   tg_training_lacks_extended(&ends[side].info)) {
			ask(core, &ends[side], side);
			return;
		}
	}
	if (tg_port_info_is_up(&ends[0].info) && tg_port_info_is_up(&ends[1].info))
		tg_ledger_observe_training(
			ledger, ends[0].id,
			tg_training_of_link(training_of(&ends[0]), training_of(&ends[1])));
}

/* Returns whether there is a link to go on with. One whose port does not answer has to wait. */
static bool prepare_step(struct tg_core *core)
{
	struct tg_mad mad;
	const bool taken = tg_mads_take(core, TG_LINK_QUEUE, NULL, &mad);

	if (taken && tg_mad_is_answered(&mad)) {
		memcpy(&core->links.answers[mad.tag], mad.answer, sizeof(struct tg_port_info));
		core->links.answered |= 1 << mad.tag;
		return true;
	}
	if (taken)
		core->links.retry_at = tg_after(TG_SM(core, now), RETRY_GAP);
	return tg_mads_have_room(core, TG_LINK_QUEUE) && choose_link(core);
}

tg_time tg_link_queries_run(struct tg_core *core)
{
	struct tg_link_queries *links = &core->links;

	if (links->retry_at && links->retry_at <= TG_SM(core, now)) {
		links->retry_at = 0;
		links->wanted = true;
	}
	for (int i = 0; i < STEPS_PER_TURN; i++) {
		if (!prepare_step(core))
			return links->retry_at ?: TG_NEVER;
		advance(core, tg_core_enter(core));
		tg_core_leave(core);
	}
	return 0;
}
