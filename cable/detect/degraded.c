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

static bool is_outrun(const struct tg_ledger *ledger, const struct tg_known_cable *known)
{
	return is_outrun_at(ledger, known, 0) || is_outrun_at(ledger, known, 1);
}

/* A dump does not tell what the ports allow. Its slow links count only if there is no plan. */
static const char *shortfall_in_dump(const struct tg_ledger *ledger,
				     const struct tg_known_cable *known)
{
	if (known->training.width == TG_WIDTH_1X)
		return "which is a single lane";
	return !ledger->inventory.planned && is_outrun(ledger, known) ?
		       "though most similar links are faster" :
		       NULL;
}

/* Says in `why` what the link should be, if it is less. A plan settles the speed. It excuses
 * no lost lane, as it may be a dump of the same fault. */
static void find_shortfall(const struct tg_ledger *ledger, const struct tg_known_cable *known,
			   char why[TG_EVIDENCE_SIZE])
{
	const struct tg_training link = known->training;

	if (known->spec.planned_gigabits &&
	    tg_training_gigabits(link) < known->spec.planned_gigabits) {
		g_snprintf(why, TG_EVIDENCE_SIZE, "though the plan has %u Gb/s",
			   known->spec.planned_gigabits);
	} else if (link.from_dump) {
		g_strlcpy(why, shortfall_in_dump(ledger, known) ?: "", TG_EVIDENCE_SIZE);
	} else if (!known->spec.accepted &&
		   (tg_training_is_narrow(link) ||
		    (tg_training_is_slow(link) && !known->spec.planned_gigabits &&
		     is_outrun(ledger, known)))) {
		g_snprintf(why, TG_EVIDENCE_SIZE, "though both ends allow %s %s",
			   tg_width_name(link.enabled_widths | link.width),
			   tg_speed_name(link.enabled_speeds | link.speed));
	}
	if (!*why && !known->spec.planned_gigabits && has_worsened(known))
		g_snprintf(why, TG_EVIDENCE_SIZE, "though it has been %s %s",
			   tg_width_name(known->spec.width), tg_speed_name(known->spec.speed));
}

bool tg_degraded_find(const struct tg_ledger *ledger, const struct tg_known_cable *known,
		      char evidence[TG_EVIDENCE_SIZE])
{
	char why[TG_EVIDENCE_SIZE];

	*why = '\0';
	if (known->training.width)
		find_shortfall(ledger, known, why);
	if (*why)
		g_snprintf(evidence, TG_EVIDENCE_SIZE, "%s %s, %s",
			   tg_width_name(known->training.width),
			   tg_speed_name(known->training.speed), why);
	return *why;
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
