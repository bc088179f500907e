// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * A host that has lost its LID has rebooted, and its cable is not to blame for the loss of link.
 * Only a host that keeps doing so is named.
 */
#include "cable/detect/detector.h"
#include "cable/detect/flapping.h"
#include "cable/health.h"

/* One boot can reset an adapter three times: the firmware, the boot loader and the driver do. */
#define MANY_REBOOTS 10
#define REBOOT_GAP (30 * TG_MINUTE)

static void observe_port(struct tg_ledger *ledger, const struct tg_port_reading *reading,
			 G_GNUC_UNUSED const struct tg_port_snapshot *snapshot, tg_time now)
{
	const struct tg_cable *cable =
		reading->reset ? tg_ledger_find_cable(ledger, reading->at) : NULL;
	struct tg_health *health = cable ? cable->health : NULL;

	if (!health || !tg_flaps_forgive_reboot(ledger, health, now))
		return;
	health->reboots = tg_since(now, health->rebooted_at) < REBOOT_GAP ?
				  MIN(health->reboots + 1, UINT8_MAX) :
				  1;
	health->rebooted_at = now;
	if (health->reboots >= MANY_REBOOTS)
		tg_health_raise(
			ledger, health, TG_CAUSE_REBOOTING, now,
			"its host is in a reboot loop: it has lost its LID %u times in a row",
			health->reboots);
}

static tg_time clean_time(G_GNUC_UNUSED const struct tg_ledger *ledger,
			  G_GNUC_UNUSED const struct tg_health *health)
{
	return REBOOT_GAP;
}

const struct tg_detector tg_detect_rebooting = { .observe_port = observe_port,
						 .clean_time = clean_time };
