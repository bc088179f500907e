/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Finds the account of a line. A cable is a pair of ports; a line that names only one goes to the
 * cable that this port was last seen on.
 */
#ifndef HISTORY_BOOK_H
#define HISTORY_BOOK_H

#include "history/account.h"

struct tg_book {
	GPtrArray *accounts; /* in the order of their first lines */
	GHashTable *by_port, *by_pair;
	uint32_t most;
	bool starved; /* of memory, for some account */
};

void tg_book_init(struct tg_book *book, uint32_t most);
void tg_book_clear(struct tg_book *book);

/* Finds or adds it. NULL if the line is about no cable, or there is no room for another. */
struct tg_account *tg_book_find(struct tg_book *book, const struct tg_entry *entry);

/* That of the cable which the port was last seen on, or NULL. */
struct tg_account *tg_book_find_port(const struct tg_book *book, struct tg_port_id port);

#endif
