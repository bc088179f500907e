/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A subscription at the SA, kept alive through restarts and failovers of the SM. */
#ifndef TOOLS_LISTEN_SUBSCRIPTION_H
#define TOOLS_LISTEN_SUBSCRIPTION_H

#include "tools/listen/filter.h"
#include "tools/mad/open.h"
#include "tools/listen/repeats.h"

enum tg_sa_state {
	TG_SA_NOT_ASKED,
	TG_SA_SUBSCRIBED,
	TG_SA_NO_SM,
	TG_SA_SILENT,
	TG_SA_REFUSED,
};

/* Set the first three, and leave the rest zero. */
struct tg_subscription {
	struct tg_local *port;
	struct tg_filter filter;
	uint64_t sa_key;

	struct tg_repeats repeats; /* forgotten when the SM turns out to be a new one */
	enum tg_sa_state state;
	uint16_t sm_lid; /* of the SM that last accepted it, or 0 */
	bool gets_tables;
	bool requested; /* an SA may hold a part of it */
};

/* Subscribes, again if need be, and says on standard error what has changed. */
enum tg_sa_state tg_subscription_renew(struct tg_subscription *subscription);
void tg_subscription_cancel(struct tg_subscription *subscription);

#endif
