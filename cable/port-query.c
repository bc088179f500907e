// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * The SMPs behind each reading and each Set of a port. OpenSM's topology may be out of date, so a
 * query reads every link on its path, and checks whose answer it got. Before it disables a link
 * between switches it does the same for the far end, by a path that does without the link.
 */
#include "cable/queries.h"

#include <glib.h>

#include "cable/reconcile.h"

enum step {
	PATH_TO_NEAR, /* PortInfo of each link on it */
	PORT,
	PORT_0, /* after the port, so that no reset can slip in between unseen */
	NEAR_NODE, /* NodeInfo, to know whose answers those were */
	PATH_TO_FAR,
	FAR_NODE,
	SET,
};

static const struct tg_port_info *info_in(const struct tg_mad *mad)
{
	return (const struct tg_port_info *)mad->answer;
}

static bool is_on_path(const struct tg_port_query *query)
{
	return query->step == PATH_TO_NEAR || query->step == PATH_TO_FAR;
}

static struct tg_path *path_of(struct tg_port_query *query)
{
	return query->step == PATH_TO_FAR || query->step == FAR_NODE ? &query->far : &query->near;
}

static void finish(struct tg_ledger *ledger, struct tg_port_query *query)
{
	struct tg_admin *admin = query->admin;
	const tg_time due = admin->query == TG_QUERY_OUTDATED ? 0 : admin->due;

	admin->query = TG_NO_QUERY;
	tg_ledger_schedule(ledger, admin, due);
	query->admin = NULL;
}

static void start_over(struct tg_ledger *ledger, struct tg_port_query *query)
{
	tg_admin_outdate_query(query->admin);
	finish(ledger, query);
}

static void fail(struct tg_ledger *ledger, struct tg_port_query *query, tg_time now)
{
	/* So that the next attempt goes round the switch, if it can. */
	if (is_on_path(query) && query->hop)
		tg_reach_demote(ledger->reach, path_of(query)->hops[query->hop - 1],
				TG_LINK_SUSPECT);
	tg_reconcile_unanswered(ledger, query->admin, now);
	finish(ledger, query);
}

static void read_hop(struct tg_ledger *ledger, struct tg_port_query *query,
		     const struct tg_port_info *info)
{
	const enum tg_link_state state = tg_port_info_is_active(info) ? TG_LINK_ACTIVE :
					 tg_port_info_is_up(info)     ? TG_LINK_IDLE :
									TG_LINK_DOWN;
	struct tg_path *path = path_of(query);

	if (tg_reach_demote(ledger->reach, path->hops[query->hop], state) ||
	    state == TG_LINK_DOWN) {
		start_over(ledger, query);
		return;
	}
	path->cost = MAX(path->cost, state);
	if (++query->hop == path->length)
		query->step++;
}

static void go_to_far(struct tg_ledger *ledger, struct tg_port_query *query, uint64_t guid)
{
	query->far_guid = guid;
	query->hop = 0;
	if (tg_guards_path(ledger, guid, &query->far))
		query->step = query->far.length ? PATH_TO_FAR : FAR_NODE;
	else
		start_over(ledger, query);
}

/* Once the near switch has shown who it is, and again after the far one, as time has passed. */
static void conclude(struct tg_ledger *ledger, struct tg_port_query *query, tg_time now)
{
	struct tg_admin *admin = query->admin;
	const struct tg_end *far = &admin->cable->ends[!admin->stored.side];

	if (query->unconfigured && !tg_port_info_is_disabled(&query->info) &&
	    tg_admin_seen(admin) == TG_OFF) {
		admin->stored.reset = true;
		ledger->settled = false;
	}
	if (!tg_reconcile_read(ledger, admin, &query->info, now))
		finish(ledger, query);
	else if (tg_admin_wanted(admin) == TG_IN_USE || far->type != TG_NODE_SWITCH ||
		 (query->far_guid && tg_path_is_firm(&query->near) && tg_path_is_firm(&query->far)))
		query->step = SET;
	else if (query->far_guid || !tg_path_is_firm(&query->near))
		start_over(ledger, query);
	else
		go_to_far(ledger, query, far->id.guid);
}

static void take_reading(struct tg_ledger *ledger, struct tg_port_query *query,
			 const struct tg_mad *mad, tg_time now)
{
	if (is_on_path(query)) {
		read_hop(ledger, query, info_in(mad));
	} else if (query->step == PORT) {
		query->info = *info_in(mad);
		query->step++;
	} else if (query->step == PORT_0) {
		query->unconfigured = tg_port_info_is_unconfigured(info_in(mad));
		query->step++;
	} else if (tg_node_info_port(mad->answer).guid == mad->guid) {
		conclude(ledger, query, now);
	} else {
		fail(ledger, query, now);
	}
}

/* Returns whether the query goes on. */
static bool make_mad(const struct tg_ledger *ledger, struct tg_port_query *query,
		     struct tg_mad *mad)
{
	const struct tg_path *path = path_of(query);
	const bool node = query->step == NEAR_NODE || query->step == FAR_NODE;
	struct tg_port_id port = { path == &query->far ? query->far_guid : query->target.guid, 0 };
	const struct tg_switch *target = tg_reach_switch(ledger->reach, query->target.guid);

	if (!query->admin)
		return false;
	if (is_on_path(query))
		port = path->hops[query->hop];
	else if (query->step == PORT || query->step == SET)
		port = query->target;
	tg_reach_address(ledger->reach,
			 tg_path_route(path, is_on_path(query) ? query->hop : path->length), port,
			 node ? TG_NODE_INFO : TG_PORT_INFO, mad);
	if (query->step == SET) {
		mad->method = TG_MODIFY;
		mad->node_guid = target ? target->node_guid : 0;
	}
	return true;
}

static unsigned int first_idle(const struct tg_ledger *ledger)
{
	unsigned int index = 0;

	while (index < TG_PORT_WINDOW && ledger->port_queries[index].admin)
		index++;
	return index;
}

tg_time tg_port_queries_deadline(const struct tg_ledger *ledger)
{
	const struct tg_heap_entry *timer = tg_heap_top(&ledger->admin_timers);

	return timer && ledger->reach && first_idle(ledger) < TG_PORT_WINDOW ? timer->key :
									       TG_NEVER;
}

bool tg_port_query_begin(struct tg_ledger *ledger, tg_time now, struct tg_mad *mad)
{
	struct tg_admin *admin = tg_admin_at(ledger, tg_heap_top(&ledger->admin_timers)->slot);
	struct tg_port_query *query = ledger->port_queries + first_idle(ledger);

	if (!tg_reconcile_begin(ledger, admin, now))
		return false;
	*mad = (struct tg_mad){ TG_PORT_QUEUE, .tag = first_idle(ledger) };
	*query = (struct tg_port_query){ admin, .target = tg_admin_target(admin)->id };
	admin->query = TG_QUERY_RUNNING;
	tg_ledger_schedule(ledger, admin, 0);
	if (tg_guards_path(ledger, query->target.guid, &query->near))
		query->step = query->near.length ? PATH_TO_NEAR : PORT;
	else
		fail(ledger, query, now);
	return make_mad(ledger, query, mad);
}

static bool is_on_target(const struct tg_port_query *query)
{
	return tg_same_port(query->target, tg_admin_target(query->admin)->id);
}

static bool is_current(const struct tg_ledger *ledger, const struct tg_port_query *query)
{
	return ledger->reach && query->admin->query == TG_QUERY_RUNNING && is_on_target(query);
}

/* A link that has come up since the guards were asked may have any peer. */
bool tg_ledger_modify(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now)
{
	const struct tg_port_query *query = &ledger->port_queries[mad->tag];

	if (!is_current(ledger, query) ||
	    tg_port_info_is_up(info_in(mad)) > tg_port_info_is_up(&query->info))
		return false;
	tg_port_info_switch((struct tg_port_info *)mad->data,
			    tg_admin_wanted(query->admin) == TG_OFF);
	tg_reconcile_setting(ledger, query->admin, now);
	return true;
}

bool tg_port_query_answer(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now)
{
	struct tg_port_query *query = &ledger->port_queries[mad->tag];

	if (mad->method == TG_SET && is_on_target(query)) {
		tg_reconcile_set(ledger, query->admin,
				 tg_mad_is_answered(mad) ? info_in(mad) : NULL, now);
		finish(ledger, query);
	} else if (!is_current(ledger, query) || mad->result == TG_MAD_CANCELLED) {
		start_over(ledger, query);
	} else if (tg_mad_is_answered(mad)) {
		take_reading(ledger, query, mad, now);
	} else {
		fail(ledger, query, now);
	}
	return make_mad(ledger, query, mad);
}
