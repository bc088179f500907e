// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/link-query.h"

#include <glib.h>

#include "core/lock.h"
#include "core/mads.h"

#define MOST_WAITING 8192
#define STEPS_PER_TURN 64

void tg_link_queries_init(struct tg_core *core)
{
	tg_inbox_init(&core->links.waiting, sizeof(struct tg_link_reading), MOST_WAITING,
		      &core->arena);
}

bool tg_link_query_add(struct tg_core *core, const struct tg_link_reading *reading)
{
	const bool added = tg_inbox_put(&core->links.waiting, reading);

	tg_core_wake(core);
	return added;
}

void tg_link_query_add_all(struct tg_core *core)
{
	core->links.all_wanted = true;
	tg_core_wake(core);
}

/* A link between switches comes up once in a round. */
static bool next_of_round(struct tg_link_queries *links)
{
	const struct tg_topology *topology = links->round;

	while (topology && links->channel < topology->channel_count) {
		const uint32_t channel = links->channel++;
		const struct tg_channel *out = &topology->channels[channel];

		if (out->cabled && channel < out->back) {
			links->reading = (struct tg_link_reading){
				.at = { topology->switches[out->from].node_guid, out->port }
			};
			return true;
		}
	}
	tg_topology_free(g_steal_pointer(&links->round));
	return false;
}

static bool choose_link(struct tg_core *core)
{
	struct tg_link_queries *links = &core->links;

	links->answered = 0;
	if (tg_inbox_take(&links->waiting, &links->reading) || next_of_round(links))
		return true;
	if (!atomic_exchange(&links->all_wanted, false))
		return false;
	TG_SM(core, lock, false);
	links->round = TG_SM(core, topology, TG_NO_EXTRAS);
	TG_SM(core, unlock);
	links->channel = 0;
	return next_of_round(links);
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
	struct tg_training training = tg_training_decode(&end->info, end->extended_speeds);

	tg_training_add_fdr10(&training, end->vendor_info);
	return training;
}

/* Under both locks. It hands the link to the ledger, or else asks one of its ports. */
static void advance(struct tg_core *core, struct tg_ledger *ledger)
{
	struct tg_link_reading reading = core->links.reading;
	struct tg_link_end ends[2];

	if (TG_SM(core, settings).state != TG_SM_MASTER || !TG_SM(core, link, reading.at, ends))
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
	reading.at = ends[0].id;
	reading.training = tg_training_of_link(training_of(&ends[0]), training_of(&ends[1]));
	if (tg_port_info_is_up(&ends[0].info) && tg_port_info_is_up(&ends[1].info))
		tg_ledger_observe_link(ledger, &reading, TG_SM(core, now));
}

/* Returns whether there is a link to go on with. One whose port does not answer is dropped. */
static bool prepare_step(struct tg_core *core)
{
	struct tg_mad mad;

	if (tg_mads_take(core, TG_LINK_QUEUE, NULL, &mad) && tg_mad_is_answered(&mad)) {
		memcpy(&core->links.answers[mad.tag], mad.answer, sizeof(struct tg_port_info));
		core->links.answered |= 1 << mad.tag;
		return true;
	}
	return tg_mads_have_room(core, TG_LINK_QUEUE) && choose_link(core);
}

tg_time tg_link_queries_run(struct tg_core *core)
{
	for (int i = 0; i < STEPS_PER_TURN; i++) {
		if (!prepare_step(core))
			return TG_NEVER;
		advance(core, tg_core_enter(core));
		tg_core_leave(core);
	}
	return 0;
}
