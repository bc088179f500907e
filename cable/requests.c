// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/requests.h"

#include <glib.h>

#include "cable/detours.h"
#include "cable/guards.h"
#include "cable/health.h"
#include "cable/detect/traps.h"

static uint32_t weight_of(const struct tg_admin *admin)
{
	uint64_t traps = 0;

	if (admin->stored.wanted == TG_OFF || tg_cable_has(admin->cable, TG_CAUSE_FLAPPING))
		return UINT32_MAX;
	if (tg_cable_has(admin->cable, TG_CAUSE_ERRORS))
		traps = TG_REPORTED_TRAPS;
	for (const struct tg_end *end = admin->cable->ends; end < admin->cable->ends + 2; end++)
		traps += tg_meter_is_noisy(end->meter) ? end->meter->run : 0;
	return MIN(traps, UINT32_MAX);
}

static bool is_ordered(const struct tg_admin *admin)
{
	return admin->stored.wanted == TG_OFF && admin->stored.ordered;
}

static bool is_left_wholly(const struct tg_ledger *ledger, const struct tg_admin *admin)
{
	return admin->stored.avoided && tg_health_is_damped(ledger, admin->cable);
}

static void add(struct tg_route_requests *requests, const struct tg_ledger *ledger,
		const struct tg_admin *admin)
{
	const struct tg_end *ends = admin->cable->ends;
	const struct tg_outcome *outcome = &admin->routes.outcome;

	requests->list[requests->avoidances.count] =
		(struct tg_requested_link){ .ends = { ends[0].id, ends[1].id },
					    .asking = tg_detours_is_asking(admin),
					    .ordered = is_ordered(admin) };
	requests->avoidance_list[requests->avoidances.count++] =
		(struct tg_avoidance){ .avoid = tg_detours_avoidance(ledger, admin),
				       .weight = weight_of(admin),
				       .wholly = is_left_wholly(ledger, admin),
				       .dry_run_disabled = tg_guards_would_disable(admin),
				       .incumbent = outcome->granted,
				       .clear = outcome->clear };
}

void tg_requests_copy(struct tg_route_requests *requests, const struct tg_ledger *ledger)
{
	requests->avoidances =
		(struct tg_avoidances){ requests->avoidance_list, 0, ledger->rules.min_uplinks };
	requests->revision = ledger->avoidances;
	requests->dry_run = ledger->rules.dry_run;
	for (uint32_t slot = 0; slot < ledger->admins.high; slot++)
		if (tg_admin_at(ledger, slot)->cable &&
		    tg_detours_concern(ledger, tg_admin_at(ledger, slot)))
			add(requests, ledger, tg_admin_at(ledger, slot));
}

uint32_t tg_requests_get(struct tg_route_requests *requests, struct tg_port_id port,
			 struct tg_port_id peer)
{
	uint32_t index = 0;

	while (index < requests->avoidances.count &&
	       !tg_same_port(requests->list[index].ends[0], port) &&
	       !tg_same_port(requests->list[index].ends[1], port))
		index++;
	if (index == requests->avoidances.count) {
		requests->list[index] = (struct tg_requested_link){ .ends = { port, peer } };
		requests->avoidance_list[requests->avoidances.count++] = (struct tg_avoidance){ 0 };
	}
	return index;
}

static void locate(const struct tg_topology *topology, const struct tg_requested_link *link,
		   struct tg_avoidance *avoidance)
{
	avoidance->ends[0] = tg_topology_find(topology, link->ends[0].guid);
	avoidance->ends[1] = tg_topology_find(topology, link->ends[1].guid);
	avoidance->channel =
		tg_topology_find_link(topology, avoidance->ends[0], link->ends[0].number);
	if (avoidance->channel != TG_NOWHERE &&
	    topology->channels[avoidance->channel].back !=
		    tg_topology_find_link(topology, avoidance->ends[1], link->ends[1].number))
		avoidance->channel = TG_NOWHERE;
}

void tg_requests_locate(struct tg_route_requests *requests, const struct tg_topology *topology)
{
	for (uint32_t i = 0; i < requests->avoidances.count; i++)
		locate(topology, &requests->list[i], &requests->avoidance_list[i]);
}

struct tg_admin *tg_requests_admin(const struct tg_route_requests *requests, uint32_t index,
				   const struct tg_ledger *ledger)
{
	const struct tg_requested_link *link = &requests->list[index];
	const struct tg_cable *cable = tg_ledger_find_cable(ledger, link->ends[0]);

	if (!cable || !cable->admin || !tg_same_port(cable->ends[1].id, link->ends[1]) ||
	    is_ordered(cable->admin) != link->ordered ||
	    is_left_wholly(ledger, cable->admin) != requests->avoidance_list[index].wholly ||
	    tg_detours_avoidance(ledger, cable->admin) != requests->avoidance_list[index].avoid)
		return NULL;
	return cable->admin;
}
