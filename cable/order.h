/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What an operator can order. */
#ifndef CABLE_ORDER_H
#define CABLE_ORDER_H

#include "cable/hold.h"
#include "fabric/port.h"
#include "trap/time.h"
#include "cable/event.h"
#include "route/avoidance.h"

enum tg_order_kind {
	TG_ORDER_DISABLE,
	TG_ORDER_DRAIN,
	TG_ORDER_RELEASE,
	TG_ORDER_MUTE,
	TG_ORDER_ACCEPT,
};

struct tg_order {
	enum tg_order_kind kind;
	struct tg_port_id port;
	bool whole; /* a drain or a release is about each link of the port's switch */
	bool force; /* a disable goes ahead in spite of doubts, and a release without proof */
	uint32_t uid;
	tg_time duration; /* of a mute, where 0 ends it; or of a release's check */
	const char *duration_text; /* for the event */
	bool forget; /* a release drops the record of a port that has left the subnet */
	const char *note; /* the operator's own words, or NULL */

	/* From the preview of a drain or a disable. */
	enum tg_hold objection;
	const char *warning; /* or NULL */

	uint64_t revision; /* once it has been given: the ledger's just after it */
};

/* The links that an order is about, as the SM knows them. */
struct tg_link_list {
	unsigned int count;
	struct tg_port_snapshot list[UINT8_MAX];
};

enum tg_order_progress {
	TG_ORDER_OPEN, /* it is not stored yet, or its outcome hangs on a reading */
	TG_ORDER_TAKEN,
	TG_ORDER_REFUSED,
};

/* What an order to drain or to disable would do to the routes. */
#define TG_MOST_LISTED 64

struct tg_uplinks_left {
	struct tg_port port; /* port 0 of a switch with hosts, at an end of one of the links */
	struct tg_uplinks uplinks;
};

struct tg_preview {
	char refusal[TG_DETAIL_SIZE]; /* empty if the order would be taken */
	char warning[TG_DETAIL_SIZE];
	struct tg_port_id subject; /* with the number 0 for a whole switch */
	uint32_t links;
	struct tg_impact impact;
	enum tg_obstacle obstacle; /* if routes are left */

	uint32_t switch_count; /* of this and of the next, TG_MOST_LISTED at most are listed */
	uint32_t host_count;
	struct tg_uplinks_left switches[TG_MOST_LISTED]; /* the smallest share first */
	struct tg_port hosts[TG_MOST_LISTED]; /* that would lose routes */
};

#endif
