/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Holds what a sweep has found against the inventory, and adds what is new. */
#ifndef FABRIC_LEARN_H
#define FABRIC_LEARN_H

#include "fabric/inventory.h"

/*
 * The topology has its names and links. A port that was read after the sweep had `begun` counts for
 * more than it. A new node is learned, and takes the place of an absent one of the same name.
 * `plan` takes the place of the last one, and is NULL if that still holds.
 */
void tg_inventory_learn(struct tg_inventory *inventory, const struct tg_topology *topology,
			const struct tg_inventory_list *plan, tg_time begun, tg_time now);

/* Expects the cable to be as it is: gone, moved, narrow or slow. It may leave the inventory. */
void tg_inventory_accept(struct tg_inventory *inventory, struct tg_known_cable *cable, tg_time now);

#endif
