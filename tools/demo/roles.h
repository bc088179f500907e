/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Who plays which part in a rehearsal: the SM, the subscriber and the ports that babble. */
#ifndef TOOLS_DEMO_ROLES_H
#define TOOLS_DEMO_ROLES_H

#include "tools/demo/fabric.h"

#define TG_CAST_MAX_PORTS 200

struct tg_cast {
	struct tg_sim_node *sm, *listener;
	const char *why_there; /* of the SM */
	GPtrArray *ports; /* in the order in which they babble */
};

/*
 * `sm` and `named` are as they were typed, or NULL. Ports are added until there are `count`; 0
 * leaves that open. Says why if it fails. The caller frees `ports` either way.
 */
bool tg_cast_choose(struct tg_cast *cast, struct tg_fabric *fabric, const char *sm,
		    char *const *named, unsigned int count);

/* The description, or the GUID if other nodes share that. Safe to print; g_free() it. */
char *tg_cast_label(const struct tg_fabric *fabric, const struct tg_sim_node *node);

#endif
