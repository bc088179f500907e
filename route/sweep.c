// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Who sends what of a plan that is made during a sweep: OpenSM, or the rollout. */
#include "route/steering.h"

/* Whether some mixture of the two columns has a loop: takes off the switches that none leads to. */
static bool may_loop(const struct tg_steering *steering, const uint8_t *const columns[2])
{
	const struct tg_topology *topology = steering->topology;
	uint32_t *senders = steering->walk.hosts, *queue = steering->queue, count = 0;

	memset(senders, 0, topology->switch_count * sizeof(*senders));
	for (uint32_t i = 0; i < 2 * topology->switch_count; i++) {
		const uint32_t exit = tg_topology_find_link(topology, i / 2, columns[i % 2][i / 2]);

		if (exit != TG_NOWHERE)
			senders[topology->channels[exit].to]++;
	}
	for (uint32_t at = 0; at < topology->switch_count; at++)
		if (!senders[at])
			queue[count++] = at;
	for (uint32_t i = 0; i < 2 * count; i++) {
		const uint32_t at = queue[i / 2];
		const uint32_t exit = tg_topology_find_link(topology, at, columns[i % 2][at]);

		if (exit != TG_NOWHERE && !--senders[topology->channels[exit].to])
			queue[count++] = topology->channels[exit].to;
	}
	return count < topology->switch_count;
}

/* One that is not planned yet waits too, with the detours that it has. One with holes cannot. */
static bool must_wait(struct tg_steering *steering, uint32_t lid)
{
	const size_t start = tg_column_at(steering->topology, lid);
	const uint8_t *const columns[] = { steering->rollout.held + start,
					   steering->plan->table + start };

	if (!steering->plan->due[lid] && !may_loop(steering, columns))
		return false;
	tg_walk_follow(&steering->walk, steering->topology, columns[0], lid);
	tg_walk_follow(&steering->plan->walk, steering->topology, columns[1], lid);
	return tg_walk_keeps_routes(&steering->plan->walk, &steering->walk);
}

static bool is_as_planned(const struct tg_steering *steering, uint32_t lid)
{
	return tg_columns_agree(steering->topology, steering->rollout.held, steering->plan->table,
				lid);
}

void tg_steering_follow_routing(struct tg_steering *steering, const struct tg_steering *before)
{
	const struct tg_topology *topology = steering->topology;

	for (uint32_t lid = 0; lid < topology->lid_count; lid++) {
		const bool ours =
			steering->plan->moved[lid] || steering->plan->due[lid] ||
			steering->marked || (before && before->marked) ||
			(before && before->has_detours && lid < before->topology->lid_count &&
			 !tg_columns_agree(before->topology, before->rollout.held,
					   before->topology->table, lid));

		if (ours && !is_as_planned(steering, lid) && must_wait(steering, lid)) {
			steering->has_detours = true;
			tg_rollout_aim(&steering->rollout, lid, NULL);
		} else {
			memcpy(steering->rollout.held + tg_column_at(topology, lid),
			       steering->plan->table + tg_column_at(topology, lid),
			       topology->switch_count);
		}
	}
}

void tg_steering_follow_cache(struct tg_steering *steering, const struct tg_avoidances *avoidances)
{
	const struct tg_topology *topology = steering->topology;

	for (const struct tg_avoidance *avoidance = avoidances->list;
	     avoidance < avoidances->list + avoidances->count; avoidance++)
		if (tg_engine_takes_marks(&topology->engine) && avoidance->channel != TG_NOWHERE &&
		    !avoidance->was_granted)
			steering->avoid[avoidance->channel] =
				steering->avoid[topology->channels[avoidance->channel].back] =
					TG_AVOID_NONE;
	for (uint32_t lid = 0; lid < topology->lid_count; lid++) {
		if (!is_as_planned(steering, lid)) {
			steering->has_detours = true;
			tg_rollout_aim(&steering->rollout, lid, NULL);
		}
	}
}
