// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* A link that has trained narrower or slower than both its ends allow. */
#include "cable/cabling.h"
#include "cable/detect/detector.h"
#include "cable/health.h"

static void observe_link(struct tg_ledger *ledger, const struct tg_link_reading *reading,
			 const struct tg_port_snapshot *snapshot, tg_time now)
{
	const struct tg_training link = reading->training;
	const bool degraded = tg_training_is_narrow(link) || tg_training_is_slow(link);
	struct tg_cable *cable;

	if (reading->growth.interval)
		return;
	cable = degraded ? tg_cabling_track(ledger, snapshot, now) :
			   tg_ledger_find_cable(ledger, reading->at);
	if (!degraded && cable && cable->health)
		tg_health_end(ledger, cable->health, TG_CAUSE_DEGRADED,
			      "it has trained at its best", now);
	if (degraded && tg_health_get(ledger, cable, tg_cable_side(cable, reading->at), now))
		tg_health_raise(ledger, cable->health, TG_CAUSE_DEGRADED, now,
				"%s %s, though both ends allow %s %s", tg_width_name(link.width),
				tg_speed_name(link.speed),
				tg_width_name(link.enabled_widths | link.width),
				tg_speed_name(link.enabled_speeds | link.speed));
	if (cable)
		tg_ledger_drop_if_unused(ledger, cable);
}

const struct tg_detector tg_detect_degraded = { .observe_link = observe_link };
