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

/* The queue has room, so some query is idle. Returns it with its next link, or NULL. */
static struct tg_link_query *choose_link(struct tg_core *core)
{
	struct tg_link_queries *links = &core->links;
	struct tg_link_query *query = links->queries;

	while (query->asking)
		query++;
	query->answered = 0;
	if (links->cursor == TG_NO_SLOT && !atomic_exchange(&links->wanted, false))
		return NULL;
	links->cursor = links->cursor == TG_NO_SLOT ? 0 : links->cursor;
	if (TG_READ_LEDGER(core, tg_ledger_next_untrained, &links->cursor, &query->of_node))
		return query;
	links->cursor = TG_NO_SLOT;
	if (links->wanted)
		tg_core_wake(core);
	return NULL;
}

static void ask(struct tg_core *core, struct tg_link_query *query, const struct tg_link_end *end,
		unsigned int side)
{
	struct tg_mad mad = { TG_LINK_QUEUE,
			      2 * (query - core->links.queries) + side,
			      .route = end->route,
			      .guid = end->id.guid,
			      .attribute = TG_PORT_INFO,
			      .modifier = end->id.number | TG_EXTENDED_SPEEDS };

	query->asking = true;
	tg_mads_submit_keyed(core, &mad);
}

static struct tg_training training_of(const struct tg_link_end *end)
{
	return tg_training_of_port(&end->info, end->extended_speeds, end->vendor_info);
}

/* Under both locks. It hands the link to the ledger, or else asks one of its ports. */
static void advance(struct tg_core *core, struct tg_link_query *query, struct tg_ledger *ledger)
{
	struct tg_link_end ends[2];

	if (TG_SM(core, settings).state != TG_SM_MASTER || !TG_SM(core, link, query->of_node, ends))
		return;
	for (unsigned int side = 0; side < 2; side++) {
		if (query->answered >> side & 1) {
			ends[side].info = query->answers[side];
		} else if (ends[side].extended_speeds &&
			   tg_training_lacks_extended(&ends[side].info)) {
			ask(core, query, &ends[side], side);
			return;
		}
	}
	if (tg_port_info_is_up(&ends[0].info) && tg_port_info_is_up(&ends[1].info))
		tg_ledger_observe_training(
			ledger, ends[0].id,
			tg_training_of_link(training_of(&ends[0]), training_of(&ends[1])));
}

/* Returns the query to go on with, or NULL. One whose port does not answer has to wait. */
static struct tg_link_query *prepare_step(struct tg_core *core)
{
	struct tg_mad mad;

	if (tg_mads_take(core, TG_LINK_QUEUE, NULL, &mad)) {
		struct tg_link_query *query = &core->links.queries[mad.tag / 2];

		query->asking = false;
		if (tg_mad_is_answered(&mad)) {
			memcpy(&query->answers[mad.tag % 2], mad.answer,
			       sizeof(struct tg_port_info));
			query->answered |= 1 << mad.tag % 2;
			return query;
		}
		core->links.retry_at = tg_after(TG_SM(core, now), RETRY_GAP);
	}
	return tg_mads_have_room(core, TG_LINK_QUEUE) ? choose_link(core) : NULL;
}

tg_time tg_link_queries_run(struct tg_core *core)
{
	struct tg_link_queries *links = &core->links;

	if (links->retry_at && links->retry_at <= TG_SM(core, now)) {
		links->retry_at = 0;
		links->wanted = true;
	}
	for (int i = 0; i < STEPS_PER_TURN; i++) {
		struct tg_link_query *query = prepare_step(core);

		if (!query && !tg_mads_have_ended(core, TG_LINK_QUEUE))
			return links->retry_at ?: TG_NEVER;
		if (!query)
			continue;
		advance(core, query, tg_core_enter(core));
		tg_core_leave(core);
	}
	return 0;
}
