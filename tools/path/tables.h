/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The switches' forwarding tables, of which only the blocks that a route needs are fetched. */
#ifndef TOOLS_PATH_TABLES_H
#define TOOLS_PATH_TABLES_H

#include "tools/client/ask.h"

#define TG_ENTRY_UNREAD (-1)

struct tg_tables;
typedef struct tg_tables tg_tables;

/* They come from the plugin or, beside a `foreign` SM, from the switches themselves. */
struct tg_tables *tg_tables_new(const struct tg_subnet *subnet, bool foreign);
void tg_tables_free(struct tg_tables *tables);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tg_tables, tg_tables_free)

/* A port number or TG_NO_PORT; or TG_ENTRY_UNREAD, and the next fetch then asks for the block. */
int tg_tables_entry(struct tg_tables *tables, const struct tg_subnet_node *node, uint16_t lid);

/* False if no block was missed that has not been asked for before. Failures are noted. */
bool tg_tables_fetch(struct tg_tables *tables);

#endif
