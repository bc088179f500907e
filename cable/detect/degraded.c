// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/detect/degraded.h"

#include "cable/detect/detector.h"
#include "cable/health.h"
#include "cable/inventory.h"

static bool has_worsened(const struct tg_known_cable *known)
{
	return known->training.width < known->spec.width ||
	       known->training.speed < known->spec.speed;
}

/* Its like are the other cables of that switch that lead to the same kind of node. */
static bool is_outrun_at(const struct tg_ledger *ledger, const struct tg_known_cable *known,
			 unsigned int side)
{
	const struct tg_known_node *node = known->ends[side].node;
	unsigned int like = 0, faster = 0;

	TG_EACH_KNOWN_CABLE (&ledger->inventory, node, other) {
		if (other == known || tg_known_is_switch(other->ends[1].node) !=
					      tg_known_is_switch(known->ends[1].node))
			continue;
		like++;
		faster += other->spec.speed > known->training.speed;
	}
	return 2 * faster > like;
}

static bool is_below_par(const struct tg_ledger *ledger, const struct tg_known_cable *known)
{
	return !known->spec.accepted &&
	       (tg_training_is_narrow(known->training) ||
		(tg_training_is_slow(known->training) &&
		 (is_outrun_at(ledger, known, 0) || is_outrun_at(ledger, known, 1))));
}

bool tg_degraded_find(const struct tg_ledger *ledger, const struct tg_known_cable *known,
		      char evidence[TG_EVIDENCE_SIZE])
{
	const struct tg_training link = known->training;
	const bool below_par = link.width && is_below_par(ledger, known);

	if (!below_par && !(link.width && has_worsened(known)))
		return false;
	g_snprintf(evidence, TG_EVIDENCE_SIZE, "%s %s, though %s %s %s", tg_width_name(link.width),
		   tg_speed_name(link.speed), below_par ? "both ends allow" : "it has been",
		   tg_width_name(below_par ? link.enabled_widths | link.width : known->spec.width),
		   tg_speed_name(below_par ? link.enabled_speeds | link.speed : known->spec.speed));
	return true;
}

static void inspect(struct tg_ledger *ledger, struct tg_known_cable *known, tg_time now)
{
	char evidence[TG_EVIDENCE_SIZE];
	struct tg_health *health = tg_degraded_find(ledger, known, evidence) ?
					   tg_known_health(ledger, known, 0, TG_MOST_HEALTHS, now) :
					   NULL;

	if (!health)
		return;
	health->conditions[TG_CAUSE_DEGRADED].preexisting = !has_worsened(known);
	tg_health_raise(ledger, health, TG_CAUSE_DEGRADED, now, "%s", evidence);
}

static void review(struct tg_ledger *ledger, struct tg_health *health, tg_time now)
{
	const struct tg_known_cable *known = tg_expected_find(ledger, health->cable);
	char evidence[TG_EVIDENCE_SIZE];

	if (!known && tg_cable_seen(health->cable) != TG_OFF)
		tg_health_end(ledger, health, TG_CAUSE_DEGRADED, NULL, now);
	else if (known && known->training.width && !tg_degraded_find(ledger, known, evidence))
		tg_health_end(ledger, health, TG_CAUSE_DEGRADED, "it has trained at its best", now);
}

const struct tg_detector tg_detect_degraded = { .inspect = inspect,
						.review = review,
						.blames_switch = true };
