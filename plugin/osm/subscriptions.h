/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The SA's own InformInfo subscriptions. The caller holds the subnet lock, unless noted. */
#ifndef PLUGIN_OSM_SUBSCRIPTIONS_H
#define PLUGIN_OSM_SUBSCRIPTIONS_H

#include "plugin/osm/osm.h"

#include "trap/outbox.h"

enum tg_access {
	TG_ACCESS_GRANTED,
	TG_ACCESS_NONE, /* no subscription matches, or one of the two ports has gone */
	TG_ACCESS_NO_PKEY,
	TG_ACCESS_FORFEIT, /* no P_Key either, and a subscription has to go for it */
};

/* Posts the outbox's open notice to each subscriber that asked for it. */
void tg_subscriptions_post(osm_subn_t *subnet, struct tg_outbox *outbox,
			   const struct tg_notice *notice);

/* Makes the outbox's subscribers those who have asked for any of our traps. */
void tg_subscriptions_enrol(osm_subn_t *subnet, struct tg_outbox *outbox);

/* Whether the notice may go to this subscriber now, and if so on which subscription. */
enum tg_access tg_subscriptions_check(osm_subn_t *subnet, struct tg_address to,
				      const struct tg_notice *notice, const osm_infr_t **granted);

/* After TG_ACCESS_FORFEIT. It takes the subnet lock itself, for writing. */
void tg_subscriptions_forfeit(osm_opensm_t *osm, struct tg_address to,
			      const struct tg_notice *notice);

/* Those that our traps could match. With the subnet lock held for writing. */
void tg_subscriptions_remove(osm_subn_t *subnet, struct tg_address of);

#endif
