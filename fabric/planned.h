/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Has the inventory expect what a plan says. */
#ifndef FABRIC_PLANNED_H
#define FABRIC_PLANNED_H

#include "fabric/inventory.h"

/* It takes the place of the last plan, and of learned cables at its ports. Tidy afterwards. */
void tg_inventory_follow_plan(struct tg_inventory *inventory, const struct tg_inventory_list *plan);

#endif
