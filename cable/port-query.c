// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/port-query.h"

#include "cable/reconcile.h"

static bool is_on_way(const struct tg_probe *probe)
{
	return probe->step == TG_STEP_WAY_TO_NEAR || probe->step == TG_STEP_WAY_TO_FAR;
}

static void finish(struct tg_ledger *ledger, struct tg_probe *probe)
{
	struct tg_admin *admin = probe->admin;

	admin->probing = false;
	tg_ledger_schedule(ledger, admin, admin->outdated ? 0 : admin->due);
	probe->admin = NULL;
}

static void start_over(struct tg_ledger *ledger, struct tg_probe *probe)
{
	probe->admin->outdated = true;
	finish(ledger, probe);
}

static void fail(struct tg_ledger *ledger, struct tg_probe *probe, tg_time now)
{
	tg_reconcile_unanswered(ledger, probe->admin, now);
	finish(ledger, probe);
}

static void begin(struct tg_ledger *ledger, struct tg_probe *probe, struct tg_admin *admin,
		  tg_time now)
{
	*probe = (struct tg_probe){ .admin = admin, .target = tg_admin_target(admin)->id };
	admin->probing = true;
	admin->outdated = false;
	tg_ledger_schedule(ledger, admin, 0);
	if (tg_guards_path(ledger, probe->target.guid, &probe->near))
		probe->step = probe->near.length ? TG_STEP_WAY_TO_NEAR : TG_STEP_PORT;
	else
		fail(ledger, probe, now);
}

static void read_hop(struct tg_ledger *ledger, struct tg_probe *probe, struct tg_path *path)
{
	const struct tg_port_info *info = &probe->answer.info;
	const enum tg_link_state state = tg_port_info_is_active(info) ? TG_LINK_ACTIVE :
					 tg_port_info_is_up(info)     ? TG_LINK_IDLE :
									TG_LINK_DOWN;

	if (tg_graph_demote(ledger->graph, path->hops[probe->hop], state) ||
	    state == TG_LINK_DOWN) {
		ledger->spanned = false;
		start_over(ledger, probe);
		return;
	}
	path->firm &= state == TG_LINK_ACTIVE;
	if (++probe->hop == path->length)
		probe->step++;
}

static void send_set(struct tg_ledger *ledger, struct tg_probe *probe, tg_time now)
{
	tg_port_info_switch(&probe->info, probe->admin->stored.wanted == TG_OFF);
	tg_reconcile_setting(ledger, probe->admin, now);
	probe->step = TG_STEP_SET;
}

static void go_to_far(struct tg_ledger *ledger, struct tg_probe *probe, uint64_t guid)
{
	probe->far_guid = guid;
	probe->hop = 0;
	if (tg_guards_path(ledger, guid, &probe->far))
		probe->step = probe->far.length ? TG_STEP_WAY_TO_FAR : TG_STEP_FAR_NODE;
	else
		start_over(ledger, probe);
}

/* Once the near switch has shown who it is, and again after the far one, as time has passed. */
static void conclude(struct tg_ledger *ledger, struct tg_probe *probe, tg_time now)
{
	struct tg_admin *admin = probe->admin;
	const struct tg_end *far = &admin->cable->ends[!admin->stored.side];

	if (probe->unconfigured && !tg_port_info_is_disabled(&probe->info) &&
	    admin->stored.seen == TG_OFF) {
		admin->stored.reset = true;
		ledger->settled = false;
	}
	if (!tg_reconcile_read(ledger, admin, &probe->info, now))
		finish(ledger, probe);
	else if (admin->stored.wanted == TG_IN_USE || far->type != TG_NODE_SWITCH ||
		 (probe->far_guid && probe->near.firm && probe->far.firm))
		send_set(ledger, probe, now);
	else if (probe->far_guid || !probe->near.firm)
		start_over(ledger, probe);
	else
		go_to_far(ledger, probe, far->id.guid);
}

static void check_node(struct tg_ledger *ledger, struct tg_probe *probe, uint64_t guid, tg_time now)
{
	if (probe->answer.port_guid == guid)
		conclude(ledger, probe, now);
	else
		fail(ledger, probe, now);
}

static void take_reading(struct tg_ledger *ledger, struct tg_probe *probe, tg_time now)
{
	switch (probe->step) {
	case TG_STEP_WAY_TO_NEAR:
		read_hop(ledger, probe, &probe->near);
		break;
	case TG_STEP_PORT:
		probe->info = probe->answer.info;
		probe->step++;
		break;
	case TG_STEP_PORT_0: /* after the port, so that no reset can slip in between unseen */
		probe->unconfigured = tg_port_info_is_unconfigured(&probe->answer.info);
		probe->step++;
		break;
	case TG_STEP_NEAR_NODE:
		check_node(ledger, probe, probe->target.guid, now);
		break;
	case TG_STEP_WAY_TO_FAR:
		read_hop(ledger, probe, &probe->far);
		break;
	default:
		check_node(ledger, probe, probe->far_guid, now);
	}
}

/* So that the next attempt goes round the switch, if it can. */
static void suspect_way(struct tg_ledger *ledger, const struct tg_probe *probe)
{
	const struct tg_path *path = probe->step == TG_STEP_WAY_TO_FAR ? &probe->far : &probe->near;

	if (is_on_way(probe) && probe->hop &&
	    tg_graph_demote(ledger->graph, path->hops[probe->hop - 1], TG_LINK_SUSPECT))
		ledger->spanned = false;
}

static void advance(struct tg_ledger *ledger, struct tg_probe *probe, tg_time now)
{
	const struct tg_admin *admin = probe->admin;
	const bool on_target = tg_same_port(probe->target, tg_admin_target(admin)->id);

	probe->answered = false;
	if (probe->step == TG_STEP_SET && on_target) {
		tg_reconcile_set(ledger, probe->admin,
				 probe->answer.good ? &probe->answer.info : NULL, now);
		finish(ledger, probe);
	} else if (!ledger->graph || admin->outdated || !on_target) {
		start_over(ledger, probe);
	} else if (probe->answer.good) {
		take_reading(ledger, probe, now);
	} else {
		suspect_way(ledger, probe);
		fail(ledger, probe, now);
	}
}

void tg_smp_route(struct tg_smp *smp, const struct tg_path *path, unsigned int hops)
{
	if (path->sm_port)
		smp->route[smp->hop_count++] = path->sm_port;
	for (unsigned int i = 0; i < hops; i++)
		smp->route[smp->hop_count++] = path->hops[i].number;
}

static void make_smp(const struct tg_probe *probe, struct tg_smp *smp)
{
	static const enum tg_smp_kind kinds[] = {
		[TG_STEP_WAY_TO_NEAR] = TG_GET_PORT_INFO, [TG_STEP_PORT] = TG_GET_PORT_INFO,
		[TG_STEP_PORT_0] = TG_GET_PORT_INFO,	  [TG_STEP_NEAR_NODE] = TG_GET_NODE_INFO,
		[TG_STEP_WAY_TO_FAR] = TG_GET_PORT_INFO,  [TG_STEP_FAR_NODE] = TG_GET_NODE_INFO,
		[TG_STEP_SET] = TG_SET_PORT_INFO,
	};
	const bool far = probe->step == TG_STEP_WAY_TO_FAR || probe->step == TG_STEP_FAR_NODE;
	const bool on_way = is_on_way(probe);
	const struct tg_path *path = far ? &probe->far : &probe->near;

	smp->kind = kinds[probe->step];
	smp->info = probe->info;
	tg_smp_route(smp, path, on_way ? probe->hop : path->length);
	if (on_way)
		smp->port = path->hops[probe->hop];
	else if (probe->step == TG_STEP_PORT || probe->step == TG_STEP_SET)
		smp->port = probe->target;
	else
		smp->port.guid = far ? probe->far_guid : probe->target.guid;
}

static tg_time next_admin_at(const struct tg_ledger *ledger)
{
	const struct tg_heap_entry *timer = tg_heap_top(&ledger->admin_timers);

	return timer && ledger->graph ? timer->key : TG_NEVER;
}

static tg_time next_step_at(const struct tg_probe *probe, const struct tg_ledger *ledger)
{
	if (!probe->admin)
		return next_admin_at(ledger);
	return probe->answered ? 0 : TG_NEVER;
}

static void step(struct tg_ledger *ledger, struct tg_probe *probe, tg_time now)
{
	struct tg_admin *admin;

	if (probe->admin) {
		advance(ledger, probe, now);
		return;
	}
	admin = tg_admin_at(ledger, tg_heap_top(&ledger->admin_timers)->slot);
	if (tg_reconcile_attend(ledger, admin, now))
		begin(ledger, probe, admin, now);
}

bool tg_probes_step(struct tg_probes *probes, struct tg_ledger *ledger, tg_time now,
		    struct tg_smp *smp)
{
	for (unsigned int i = 0; i < TG_PROBES; i++) {
		struct tg_probe *probe = &probes->list[i];

		if (!tg_is_due(next_step_at(probe, ledger), now))
			continue;
		step(ledger, probe, now);
		*smp = (struct tg_smp){ .probe = i };
		if (probe->admin)
			make_smp(probe, smp);
		return true;
	}
	return false;
}

void tg_probes_answer(struct tg_probes *probes, unsigned int probe, const struct tg_answer *answer)
{
	probes->list[probe].answer = *answer;
	probes->list[probe].answered = true;
}

tg_time tg_probes_deadline(const struct tg_probes *probes, const struct tg_ledger *ledger)
{
	tg_time deadline = TG_NEVER;

	for (unsigned int i = 0; i < TG_PROBES; i++)
		deadline = tg_earlier(deadline, next_step_at(&probes->list[i], ledger));
	return deadline;
}
