// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Answers that a slow node has yet to send. */
#include "sim/strict/clients.h"

#define MAX_DELAYED 65536

struct delayed {
	const struct tg_sim_node *node;
	unsigned int slot;
	uint64_t serial;
	gint64 since;
	struct tg_datagram answer, failure;
};

static GQueue queue;

void tg_delays_send(const struct tg_sim_node *node, struct tg_sim_client *client,
		    const struct tg_datagram *answer, const struct tg_datagram *failure, gint64 now)
{
	struct delayed *delayed;

	if (!node->delay || queue.length == MAX_DELAYED) {
		tg_client_send(client, node->delay ? failure : answer);
		return;
	}
	delayed = g_new(struct delayed, 1);
	*delayed = (struct delayed){ node, client->slot, client->serial, now, *answer, *failure };
	g_queue_push_tail(&queue, delayed);
}

static void release(GList *link)
{
	g_autofree struct delayed *delayed = link->data;
	struct tg_sim_client *client = tg_client_by_serial(delayed->slot, delayed->serial);

	g_queue_delete_link(&queue, link);
	if (client)
		tg_client_send(client, delayed->node->off ? &delayed->failure : &delayed->answer);
}

gint64 tg_delays_release(gint64 now)
{
	gint64 deadline = TG_NEVER;

	for (GList *link = queue.head, *next; link; link = next) {
		const struct delayed *delayed = link->data;
		const gint64 due = delayed->since + delayed->node->delay;

		next = link->next;
		if (due <= now || delayed->node->off)
			release(link);
		else
			deadline = MIN(deadline, due);
	}
	return deadline;
}
