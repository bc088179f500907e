/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A subscription at the SA, kept alive through restarts and failovers of the SM. */
#ifndef TOOLS_LISTEN_SUBSCRIPTION_H
#define TOOLS_LISTEN_SUBSCRIPTION_H

#include "tools/listen/filter.h"
#include "tools/mad/local.h"
#include "tools/listen/repeats.h"

enum tg_enrolment {
	TG_ENROLMENT_NONE,
	TG_ENROLMENT_SUBSCRIBED,
	TG_ENROLMENT_NO_SM,
	TG_ENROLMENT_SILENT,
	TG_ENROLMENT_REFUSED,
};

/* Set the first four, and leave the rest zero. */
struct tg_subscription {
	struct tg_local *port;
	struct tg_repeats *repeats; /* forgotten when the SM turns out to be a new one */
	struct tg_filter filter;
	uint64_t sa_key;

	enum tg_enrolment standing;
	uint16_t sm_lid; /* of the SM that last accepted it, or 0 */
	bool requested; /* an SA may hold a part of it */
};

/* Subscribes, again if need be, and says on standard error what has changed. */
enum tg_enrolment tg_subscription_renew(struct tg_subscription *subscription);
void tg_subscription_cancel(struct tg_subscription *subscription);

#endif
