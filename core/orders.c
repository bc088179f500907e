// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Orders, and what routing has to say to them beforehand. For our own threads. */
#include "core/backend.h"

#include <stdlib.h>

#include "cable/proposal.h"
#include "core/discovery.h"
#include "core/lock.h"
#include "core/names.h"
#include "core/route/routing.h"
#include "core/link-query.h"

#define NO_MEMORY "out of memory"

struct order_context {
	struct tg_order order;
	struct tg_preview preview;
	/* These are large, so they are not cleared: each is filled as far as it is used. */
	struct tg_link_list links;
	struct tg_route_requests requests;
};

/* A disable that was ordered just before counts, although the router has yet to check it. */
static void read_requests(struct tg_core *core, struct tg_route_requests *requests)
{
	tg_routing_requests(core, NULL, requests);
	for (uint32_t i = 0; i < requests->avoidances.count; i++)
		if (requests->list[i].ordered && requests->list[i].to_check)
			requests->avoidance_list[i].avoid =
				MAX(requests->avoidance_list[i].avoid, TG_AVOID_LEAVING);
}

/* Before the SM's first routing there is no objection yet: the order waits for it. */
static void consult_routing(struct tg_core *core, struct order_context *context, bool thorough)
{
	struct tg_order *order = &context->order;
	const struct tg_port_snapshot *first = context->links.list;
	const struct tg_proposal proposal = { order->kind == TG_ORDER_DRAIN ? TG_AVOID_DRAINED :
									      TG_AVOID_LEAVING,
					      &context->links, order->whole, thorough };
	const struct tg_routing_state *state = tg_routing_lock_made(core);
	struct tg_model *model = tg_model_hold(state->model);
	const bool routed = state->progress != TG_NEVER_ROUTED;
	const bool foreign = TG_SM(core, settings).rules.foreign;

	tg_routing_unlock(core);
	/* A host's link is judged without the others. */
	if (context->links.count && first->port.type == TG_NODE_SWITCH &&
	    first->peer.type == TG_NODE_SWITCH)
		read_requests(core, &context->requests);
	order->objection = tg_proposal_study(model ? model->topology : NULL, &context->requests,
					     &proposal, &context->preview);
	if (foreign && order->kind == TG_ORDER_DRAIN)
		order->objection = TG_HOLD_FOREIGN_ROUTES;
	if (!routed && !foreign && !thorough && order->objection != TG_HOLD_HOST_LINK)
		order->objection = TG_HOLD_NONE;
	order->warning = context->preview.warning[0] ? context->preview.warning : NULL;
	tg_model_drop(model);
}

/* NULL without memory. */
static struct order_context *prepare(struct tg_core *core, const struct tg_order *order,
				     bool thorough)
{
	struct order_context *context = malloc(sizeof(*context));

	if (!context)
		return NULL;
	tg_discovery_follow(core);
	context->order = *order;
	context->requests.avoidances =
		(struct tg_avoidances){ .list = context->requests.avoidance_list };
	context->preview = (struct tg_preview){ 0 };
	if (order->kind != TG_ORDER_DISABLE && order->kind != TG_ORDER_DRAIN)
		return context;
	tg_ledger_list_links(tg_core_enter(core), order, &context->links);
	tg_core_leave(core);
	consult_routing(core, context, thorough);
	return context;
}

/* The preview has only the LIDs of the hosts that would be cut off. */
static void name_hosts(struct tg_core *core, struct tg_preview *preview)
{
	const struct tg_directory *directory;

	if (preview->host_count)
		tg_names_refresh(core);
	directory = tg_names_lock(core);
	for (uint32_t i = 0; i < MIN(preview->host_count, TG_MOST_LISTED); i++)
		for (uint32_t slot = 0; !preview->hosts[i].id.guid && slot < directory->count;
		     slot++)
			if (directory->entries[slot].node.port.lid == preview->hosts[i].lid &&
			    tg_directory_is_present(directory, &directory->entries[slot]))
				preview->hosts[i] = directory->entries[slot].node.port;
	tg_names_unlock(core);
}

void tg_orders_preview(void *context, const struct tg_order *order, struct tg_preview *preview)
{
	struct tg_core *core = context;
	struct order_context *prepared = prepare(core, order, true);
	const char *refusal;

	*preview = prepared ? prepared->preview : (struct tg_preview){ .refusal = NO_MEMORY };
	if (!prepared)
		return;
	refusal = tg_ledger_check_order(tg_core_enter(core), &prepared->order, TG_SM(core, now));
	tg_core_leave(core);
	g_strlcpy(preview->refusal, refusal ?: "", sizeof(preview->refusal));
	name_hosts(core, preview);
	free(prepared);
}

bool tg_orders_give(void *context, const struct tg_order *order, char outcome[TG_DETAIL_SIZE],
		    char warning[TG_DETAIL_SIZE])
{
	struct tg_core *core = context;
	struct order_context *prepared = prepare(core, order, false);
	struct tg_ledger *ledger;
	bool done;

	if (!prepared) {
		g_strlcpy(outcome, NO_MEMORY, TG_DETAIL_SIZE);
		return false;
	}
	ledger = tg_core_enter(core);
	done = tg_ledger_order(ledger, &prepared->order, TG_SM(core, now), outcome);
	tg_core_leave(core);
	/* A link that is accepted in place of another has yet to be measured. */
	if (order->kind == TG_ORDER_ACCEPT)
		tg_link_queries_want(core);
	tg_core_wake(core);
	g_strlcpy(warning, prepared->preview.warning, TG_DETAIL_SIZE);
	free(prepared);
	return done;
}
