// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/traps.h"

#include <infiniband/umad_sm.h>

#include "sim/strict/ibsim.h"

#define MAX_WAITING 4096
#define URGENT 1

struct waiting {
	struct tg_sim_port *port;
	gint64 sent_at;
	struct tg_datagram trap;
};

static GQueue queue; /* by sent_at */
static gint64 resend_interval;

void tg_traps_set_interval(gint64 interval)
{
	resend_interval = interval;
	while (!interval && queue.length)
		g_free(g_queue_pop_head(&queue));
}

static GList *find(const struct tg_sim_port *port, uint64_t tid)
{
	for (GList *link = queue.head; link; link = link->next) {
		const struct waiting *waiting = link->data;

		if (waiting->port == port && tg_tid(&waiting->trap) == tid)
			return link;
	}
	return NULL;
}

static void forget(GList *link)
{
	g_free(link->data);
	g_queue_delete_link(&queue, link);
}

void tg_traps_raised(struct tg_sim_port *port, const struct tg_datagram *trap, gint64 now)
{
	struct waiting *waiting;

	if (!resend_interval || queue.length == MAX_WAITING || find(port, tg_tid(trap)))
		return;
	waiting = g_new(struct waiting, 1);
	*waiting = (struct waiting){ port, now, *trap };
	g_queue_push_tail(&queue, waiting);
}

void tg_traps_link_changed(struct tg_sim_node *node, gint64 now)
{
	struct tg_datagram trap =
		tg_datagram_new(UMAD_CLASS_SUBN_LID_ROUTED, UMAD_METHOD_TRAP, UMAD_ATTR_NOTICE, 0);
	struct tg_sim_port *port = node->ports;

	if (!node->is_switch || !port->lid || !port->sm_lid)
		return;
	mad_set_field(tg_data(&trap), 0, IB_NOTICE_IS_GENERIC_F, 1);
	mad_set_field(tg_data(&trap), 0, IB_NOTICE_TYPE_F, URGENT);
	mad_set_field(tg_data(&trap), 0, IB_NOTICE_PRODUCER_F, IB_NODE_SWITCH);
	mad_set_field(tg_data(&trap), 0, IB_NOTICE_TRAP_NUMBER_F, UMAD_SM_LINK_STATE_CHANGED_TRAP);
	mad_set_field(tg_data(&trap), 0, IB_NOTICE_ISSUER_LID_F, port->lid);
	mad_set_field(tg_data(&trap), 0, IB_NOTICE_DATA_LID_F, port->lid);
	tg_traps_raised(port, &trap, now);
}

void tg_traps_repressed(const struct tg_sim_port *port, const struct tg_datagram *repress)
{
	GList *link = find(port, tg_tid(repress));

	if (link)
		forget(link);
}

static const struct tg_sim_node *sender(const GList *link)
{
	return ((const struct waiting *)link->data)->port->node;
}

void tg_traps_forget(const struct tg_sim_node *node)
{
	for (GList *link = queue.head, *next; link; link = next) {
		next = link->next;
		if (sender(link) == node)
			forget(link);
	}
}

unsigned int tg_traps_waiting(const struct tg_sim_node *node)
{
	unsigned int count = 0;

	for (const GList *link = queue.head; link; link = link->next)
		count += sender(link) == node;
	return count;
}

/* To whichever SM is the port's master by now. */
static void resend(struct waiting *waiting, gint64 now)
{
	waiting->sent_at = now;
	waiting->trap.slid = htobe16(waiting->port->lid);
	waiting->trap.dlid = htobe16(waiting->port->sm_lid);
	tg_ibsim_send_from(waiting->port->node->name, &waiting->trap);
}

gint64 tg_traps_resend(gint64 now)
{
	struct waiting *oldest;

	while ((oldest = g_queue_peek_head(&queue))) {
		if (now < oldest->sent_at + resend_interval)
			return oldest->sent_at + resend_interval;
		resend(oldest, now);
		g_queue_push_tail_link(&queue, g_queue_pop_head_link(&queue));
	}
	return TG_NEVER;
}
