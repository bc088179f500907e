/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The core as the operator's services see it. */
#ifndef CORE_BACKEND_H
#define CORE_BACKEND_H

#include "core/state.h"

/* Fills in `backend`. False without memory. */
bool tg_backend_init(struct tg_core *core);

/* Those of its operations that are for our own threads. */
size_t tg_ports_list_inactive(void *core, uint32_t *cursor, struct tg_record *rows, size_t room);
size_t tg_ports_list_unread(void *core, uint32_t *cursor, struct tg_record *rows, size_t room);
size_t tg_ports_list(void *core, uint32_t *cursor, struct tg_record *rows, size_t room);
size_t tg_ports_find(void *core, const struct tg_port_spec *spec, struct tg_record *rows,
		     size_t room);
bool tg_listing_make(void *context, struct tg_listing *listing);
uint64_t tg_listing_copy_table(void *context, uint32_t *cursor, const uint16_t *blocks,
			       size_t count, uint8_t *ports);
void tg_orders_preview(void *context, const struct tg_order *order, struct tg_preview *preview);
bool tg_orders_give(void *context, const struct tg_order *order, char outcome[TG_DETAIL_SIZE],
		    char warning[TG_DETAIL_SIZE]);

#endif
