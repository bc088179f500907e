/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The links that we have disabled, or are disabling. OpenSM forgets a link that is down, and the
 * host behind it, so both ends are remembered here. For the worker, under the subnet lock.
 */
#ifndef PLUGIN_OUTAGES_H
#define PLUGIN_OUTAGES_H

#include "plugin/plugin.h"

#define TG_MAX_OUTAGES 4096

struct tg_outage {
	struct tg_cable cable; /* `end` is the port that babbled */
	bool at_peer; /* the peer is the end that is switched off */
	bool confirmed;
	uint32_t sweep; /* the last one begun by then, which may have read the port too early */
};

struct tg_outages {
	uint32_t count;
	uint32_t reviewed; /* the last sweep after which they were looked at */
	struct tg_outage list[TG_MAX_OUTAGES];
};

struct tg_outage *tg_outages_find(struct tg_outages *outages, const struct tg_source *source);

/* Does the work's part in a disable: to send it, to confirm it, or to give it up. */
void tg_outages_work(struct tg_plugin *plugin, const struct tg_port *port);

/* After a sweep, lets go of the links that somebody has enabled. */
void tg_outages_review(struct tg_plugin *plugin);

#endif
