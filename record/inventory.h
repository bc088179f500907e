/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The inventory as text, for its file and for standbys. docs/files.md describes it. */
#ifndef RECORD_INVENTORY_H
#define RECORD_INVENTORY_H

#include "fabric/inventory.h"
#include "record/state.h"

#define TG_INVENTORY_VERSION 1
#define TG_INVENTORY_MOST_MIB 64

void tg_inventory_format(GString *text, const struct tg_inventory_list *list);

/* Takes any bytes. Fills an empty list if they are good, or else says why. */
enum tg_state_result tg_inventory_parse(const char *text, size_t length,
					struct tg_inventory_list *list,
					char why[TG_STATE_WHY_SIZE]);

#endif
