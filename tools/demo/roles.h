/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Chooses a rehearsal's SM, its subscriber and the ports that babble. */
#ifndef TOOLS_DEMO_ROLES_H
#define TOOLS_DEMO_ROLES_H

#include "tools/demo/fabric.h"

#define TG_MOST_BABBLING 200

struct tg_roles {
	struct tg_sim_node *sm, *listener;
	const char *sm_reason; /* why it runs there */
	GPtrArray *ports; /* in the order in which they babble */
};

/*
 * `sm` and `named` are as they were typed, or NULL. Ports are added until there are `count`; 0
 * leaves that open. If the choice cannot be met, it says why and exits.
 */
void tg_roles_choose(struct tg_roles *roles, struct tg_fabric *fabric, const char *sm,
		     char *const *named, unsigned int count);

#endif
