// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/mad/blocks.h"

#include <endian.h>

#include "mad/sequencer.h"
#include "standalone/host.h"
#include "tools/cli/process.h"

#define RETRIES 2

struct reading {
	struct tg_local *local;
	const struct tg_keys *keys;
	GArray *queries;
	guint next, out;
	GHashTable *silent; /* switches */
	struct tg_sequencer sequencer;
};

static void on_answer(void *sequencer, const union tg_packet *mad, bool answered)
{
	tg_sequencer_feed(sequencer, (uint32_t)be64toh(mad->hdr.tid),
			  answered ? (const uint8_t *)mad : NULL);
}

static void submit(struct reading *reading)
{
	for (; reading->next < reading->queries->len &&
	       tg_sequencer_has_room(&reading->sequencer, TG_LINK_QUEUE);
	     reading->next++) {
		const struct tg_block_query *query =
			&g_array_index(reading->queries, struct tg_block_query, reading->next);
		const struct tg_subnet_port *end = query->node->ports;

		if (!end->lid || g_hash_table_contains(reading->silent, query->node))
			continue;
		tg_sequencer_submit(
			&reading->sequencer,
			&(struct tg_mad){ .queue = TG_LINK_QUEUE,
					  .tag = reading->next,
					  .mad_class = TG_SMP_LID_ROUTED,
					  .lid = end->lid,
					  .m_key = tg_keys_find(reading->keys, TG_M_KEY, end->guid),
					  .attribute = TG_LINEAR_TABLE,
					  .modifier = query->block });
		reading->out++;
	}
}

static void transmit(struct reading *reading)
{
	while (tg_sequencer_has_next(&reading->sequencer)) {
		const uint32_t tid = reading->local->next_tid++;
		const struct tg_mad *mad =
			tg_sequencer_next(&reading->sequencer, tid, tg_monotonic_now());
		union tg_packet packet;

		tg_mad_encode(mad, tid, (uint8_t *)&packet);
		tg_local_send(reading->local, mad->lid, &packet, TG_MAD_TIMEOUT);
	}
}

static void take(struct reading *reading)
{
	for (struct tg_mad mad;
	     tg_sequencer_take(&reading->sequencer, TG_LINK_QUEUE, NULL, NULL, &mad);
	     reading->out--) {
		struct tg_block_query *query =
			&g_array_index(reading->queries, struct tg_block_query, mad.tag);

		query->answered = tg_mad_is_answered(&mad);
		memcpy(query->ports, mad.answer, sizeof(query->ports));
		if (mad.result == TG_MAD_FAILED)
			g_hash_table_add(reading->silent, (void *)query->node);
	}
}

void tg_read_blocks(struct tg_local *local, const struct tg_keys *keys, GArray *queries)
{
	g_autoptr(GHashTable) silent = g_hash_table_new(NULL, NULL);
	g_autofree struct reading *reading = g_new(struct reading, 1);

	*reading = (struct reading){ local, keys, queries, .silent = silent,
				     .sequencer = { TG_MAD_TIMEOUT, .retries = RETRIES } };
	local->user.on_answer = on_answer;
	local->user.data = &reading->sequencer;
	for (submit(reading); reading->out; submit(reading)) {
		transmit(reading);
		tg_local_wait(local, TG_MAD_TIMEOUT);
		tg_sequencer_expire(&reading->sequencer, tg_monotonic_now());
		take(reading);
	}
	local->user.on_answer = NULL;
}
