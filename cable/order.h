/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What an operator can order. */
#ifndef CABLE_ORDER_H
#define CABLE_ORDER_H

#include "cable/hold.h"
#include "fabric/port.h"
#include "trap/time.h"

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

#endif
