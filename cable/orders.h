/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What an operator can order. */
#ifndef CABLE_ORDERS_H
#define CABLE_ORDERS_H

#include "cable/cabling.h"
#include "cable/hold.h"

enum tg_order_kind {
	TG_ORDER_DISABLE,
	TG_ORDER_DRAIN,
	TG_ORDER_RELEASE,
	TG_ORDER_MUTE,
};

struct tg_order {
	enum tg_order_kind kind;
	struct tg_port_id port;
	bool whole; /* a drain or a release is about each link of the port's switch */
	bool force; /* a disable goes ahead in spite of doubts */
	uint32_t uid;
	tg_time duration; /* of a mute; 0 ends it */
	const char *duration_text; /* for the event */
	bool forget; /* a release drops the record of a port that has left the subnet */
	const char *note; /* the operator's own words, or NULL */

	/* From the preview of a drain or a disable. */
	enum tg_hold objection;
	const char *warning; /* or NULL */

	uint64_t revision; /* once it has been given: the ledger's just after it */
};

/* `sighting` is of the order's port. Says in `outcome` what it did, or why it refused. */
bool tg_order_give(struct tg_ledger *ledger, const struct tg_order *order,
		   const struct tg_port_snapshot *snapshot, tg_time now,
		   char outcome[TG_DETAIL_SIZE]);

/* For an order about a whole switch. `sighting` is of its port 0. */
bool tg_order_give_whole(struct tg_ledger *ledger, const struct tg_order *order,
			 const struct tg_port_snapshot *snapshot, const struct tg_links *links,
			 tg_time now, char outcome[TG_DETAIL_SIZE]);

/* Why a drain or a disable would be refused, or NULL. It changes nothing. */
const char *tg_order_check(struct tg_ledger *ledger, const struct tg_order *order,
			   const struct tg_port_snapshot *snapshot, tg_time now);

enum tg_order_progress {
	TG_ORDER_OPEN, /* it is not stored yet, or its outcome hangs on a reading */
	TG_ORDER_TAKEN,
	TG_ORDER_REFUSED,
};

/* For an order that was given. Rewrites `outcome` if a reading has changed it. */
enum tg_order_progress tg_order_progress(const struct tg_ledger *ledger,
					 const struct tg_order *order,
					 char outcome[TG_DETAIL_SIZE]);

#endif
