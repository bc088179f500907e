// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "route/handover.h"

/* Whether some mixture of the two columns has a loop: takes off the switches that none leads to. */
static bool may_loop(const struct tg_steering *steering, const uint8_t *const columns[2])
{
	const struct tg_fabric *fabric = steering->fabric;
	uint32_t *senders = steering->walk.hosts, *queue = steering->queue, count = 0;

	memset(senders, 0, fabric->switch_count * sizeof(*senders));
	for (uint32_t i = 0; i < 2 * fabric->switch_count; i++) {
		const uint32_t exit = tg_fabric_find_link(fabric, i / 2, columns[i % 2][i / 2]);

		if (exit != TG_NOWHERE)
			senders[fabric->channels[exit].to]++;
	}
	for (uint32_t at = 0; at < fabric->switch_count; at++)
		if (!senders[at])
			queue[count++] = at;
	for (uint32_t i = 0; i < 2 * count; i++) {
		const uint32_t at = queue[i / 2];
		const uint32_t exit = tg_fabric_find_link(fabric, at, columns[i % 2][at]);

		if (exit != TG_NOWHERE && !--senders[fabric->channels[exit].to])
			queue[count++] = fabric->channels[exit].to;
	}
	return count < fabric->switch_count;
}

/* One that is not planned yet waits too, with the detours that it has. One with holes cannot. */
static bool must_wait(struct tg_steering *steering, uint32_t lid)
{
	const size_t start = tg_column_at(steering->fabric, lid);
	const uint8_t *const columns[] = { steering->rollout.held + start,
					   steering->plan->table + start };

	if (!steering->plan->due[lid] && !may_loop(steering, columns))
		return false;
	tg_walk_follow(&steering->walk, steering->fabric, columns[0], lid);
	tg_walk_follow(&steering->plan->walk, steering->fabric, columns[1], lid);
	return tg_walk_keeps_routes(&steering->plan->walk, &steering->walk);
}

static bool is_as_planned(const struct tg_steering *steering, uint32_t lid)
{
	return tg_columns_agree(steering->fabric, steering->rollout.held, steering->plan->table,
				lid);
}

void tg_handover_routed(struct tg_steering *steering, const struct tg_steering *before)
{
	const struct tg_fabric *fabric = steering->fabric;

	for (uint32_t lid = 0; lid < fabric->lid_count; lid++) {
		const bool ours = steering->plan->moved[lid] || steering->plan->due[lid] ||
				  steering->marked || (before && before->marked) ||
				  (before && before->engaged && lid < before->fabric->lid_count &&
				   !tg_columns_agree(before->fabric, before->rollout.held,
						     before->fabric->table, lid));

		if (ours && !is_as_planned(steering, lid) && must_wait(steering, lid)) {
			steering->engaged = true;
			tg_rollout_aim(&steering->rollout, lid, NULL);
		} else {
			memcpy(steering->rollout.held + tg_column_at(fabric, lid),
			       steering->plan->table + tg_column_at(fabric, lid),
			       fabric->switch_count);
		}
	}
}

void tg_handover_cached(struct tg_steering *steering, const struct tg_wishes *wishes)
{
	const struct tg_fabric *fabric = steering->fabric;

	for (const struct tg_wish *wish = wishes->list; wish < wishes->list + wishes->count; wish++)
		if (tg_engine_takes_marks(&fabric->engine) && wish->channel != TG_NOWHERE &&
		    !wish->incumbent)
			steering->avoid[wish->channel] =
				steering->avoid[fabric->channels[wish->channel].back] =
					TG_AVOID_NONE;
	for (uint32_t lid = 0; lid < fabric->lid_count; lid++) {
		if (!is_as_planned(steering, lid)) {
			steering->engaged = true;
			tg_rollout_aim(&steering->rollout, lid, NULL);
		}
	}
}
