// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/serve/orders.h"

#include <glib.h>

#include "cable/proposal.h"
#include "plugin/osm/subnet.h"

#define NO_MEMORY "out of memory"

struct order_context {
	struct tg_routing *routing;
	struct tg_core *core;
	osm_subn_t *subnet;
	struct tg_order order;
	struct tg_port_snapshot snapshot;
	struct tg_preview preview;

	/* These are large, so they are not cleared: each is filled as far as it is used. */
	struct tg_links links;
	struct tg_route_requests requests;
};

/* Under the subnet lock. Of a switch, links that are down count too: they may come up. */
static void look(struct order_context *context)
{
	const struct tg_order *order = &context->order;
	struct tg_links *links = &context->links;

	tg_subnet_look(context->subnet, order->port, &context->snapshot);
	links->list[0] = context->snapshot;
	links->count = !order->whole;
	for (unsigned int number = 1; order->whole && number < UINT8_MAX; number++) {
		tg_subnet_look(context->subnet, (struct tg_port_id){ order->port.guid, number },
			       &links->list[links->count]);
		links->count += links->list[links->count].peer.type == TG_NODE_SWITCH;
	}
}

/* A disable that was ordered just before counts, although the router has yet to judge it. */
static void read_claims(struct order_context *context)
{
	struct tg_route_requests *requests = &context->requests;

	tg_routing_claims(context->routing, NULL, requests);
	for (uint32_t i = 0; i < requests->avoidances.count; i++)
		if (requests->list[i].ordered && requests->list[i].asking)
			requests->avoidance_list[i].avoid =
				MAX(requests->avoidance_list[i].avoid, TG_AVOID_LEAVING);
}

/* Before OpenSM's first routing there is no objection yet: the order waits for it. */
static void consult_routing(struct order_context *context, bool thorough)
{
	const struct tg_routing_state *state = tg_routing_lock(context->routing);
	struct tg_model *model = tg_model_hold(state->model);
	const bool tried = state->tried;
	struct tg_order *order = &context->order;
	const struct tg_proposal proposal = { order->kind == TG_ORDER_DRAIN ? TG_AVOID_DRAINED :
									      TG_AVOID_LEAVING,
					      &context->links, order->whole, thorough };

	tg_routing_unlock(context->routing);
	/* A host's link is judged without the others. */
	if (context->links.count && context->links.list->port.type == TG_NODE_SWITCH &&
	    context->links.list->peer.type == TG_NODE_SWITCH)
		read_claims(context);
	order->objection = tg_proposal_study(model ? model->terrain : (struct tg_terrain){ 0 },
					     &context->requests, &proposal, &context->preview);
	if (!tried && !thorough && order->objection != TG_HOLD_HOST_LINK)
		order->objection = TG_HOLD_NONE;
	order->warning = context->preview.warning[0] ? context->preview.warning : NULL;
	tg_model_drop(model);
}

/* NULL without memory. */
static struct order_context *prepare(struct tg_routing *routing, const struct tg_order *order,
				     bool thorough)
{
	struct order_context *context = malloc(sizeof(*context));
	osm_opensm_t *osm = tg_core_osm(tg_routing_core(routing));

	if (!context)
		return NULL;
	context->routing = routing;
	context->core = tg_routing_core(routing);
	context->subnet = &osm->subn;
	context->order = *order;
	context->requests.avoidances =
		(struct tg_avoidances){ .list = context->requests.avoidance_list };
	context->preview = (struct tg_preview){ 0 };
	if (order->kind != TG_ORDER_DISABLE && order->kind != TG_ORDER_DRAIN)
		return context;
	cl_plock_acquire(&osm->lock);
	look(context);
	cl_plock_release(&osm->lock);
	consult_routing(context, thorough);
	return context;
}

static void name_hosts(osm_subn_t *subnet, struct tg_preview *preview)
{
	for (uint32_t i = 0; i < MIN(preview->host_count, TG_MOST_LISTED); i++) {
		const osm_port_t *port = osm_get_port_by_lid_ho(subnet, preview->hosts[i].lid);

		if (port)
			tg_physp_describe(port->p_physp, &preview->hosts[i]);
	}
}

void tg_orders_preview(struct tg_routing *routing, const struct tg_order *order,
		       struct tg_preview *preview)
{
	struct order_context *context = prepare(routing, order, true);
	const char *refusal;

	*preview = context ? context->preview : (struct tg_preview){ .refusal = NO_MEMORY };
	if (!context)
		return;
	refusal = tg_order_check(tg_core_enter(context->core), &context->order, &context->snapshot,
				 tg_now());
	name_hosts(context->subnet, preview);
	tg_core_leave(context->core);
	g_strlcpy(preview->refusal, refusal ?: "", sizeof(preview->refusal));
	free(context);
}

bool tg_orders_give(struct tg_routing *routing, const struct tg_order *order,
		    char outcome[TG_DETAIL_SIZE], char warning[TG_DETAIL_SIZE])
{
	struct order_context *context = prepare(routing, order, false);
	struct tg_ledger *ledger;
	bool done;

	if (!context) {
		g_strlcpy(outcome, NO_MEMORY, TG_DETAIL_SIZE);
		return false;
	}
	ledger = tg_core_enter(context->core);
	look(context);
	done = order->whole ? tg_order_give_whole(ledger, &context->order, &context->snapshot,
						  &context->links, tg_now(), outcome) :
			      tg_order_give(ledger, &context->order, &context->snapshot, tg_now(),
					    outcome);
	tg_core_leave(context->core);
	tg_core_wake(context->core);
	g_strlcpy(warning, context->preview.warning, TG_DETAIL_SIZE);
	free(context);
	return done;
}
