// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "history/book.h"

#include "fabric/index.h"

static bool has_ends(const struct tg_account *account, struct tg_port_id a, struct tg_port_id b)
{
	const struct tg_port *ends = account->ends;

	return (tg_same_port(ends[0].id, a) && tg_same_port(ends[1].id, b)) ||
	       (tg_same_port(ends[0].id, b) && tg_same_port(ends[1].id, a));
}

static guint hash_pair(gconstpointer key)
{
	const struct tg_account *account = key;

	return tg_port_key_hash(&account->ends[0].id) + tg_port_key_hash(&account->ends[1].id);
}

static gboolean is_same_pair(gconstpointer a, gconstpointer b)
{
	const struct tg_account *other = b;

	return has_ends(a, other->ends[0].id, other->ends[1].id);
}

void tg_book_init(struct tg_book *book, uint32_t most)
{
	*book = (struct tg_book){ .accounts = g_ptr_array_new_with_free_func(g_free),
				  .by_port = g_hash_table_new(tg_port_key_hash, tg_port_key_equal),
				  .by_pair = g_hash_table_new(hash_pair, is_same_pair),
				  .most = most };
}

void tg_book_clear(struct tg_book *book)
{
	g_hash_table_unref(book->by_pair);
	g_hash_table_unref(book->by_port);
	g_ptr_array_unref(book->accounts);
}

struct tg_account *tg_book_find_port(const struct tg_book *book, struct tg_port_id port)
{
	return g_hash_table_lookup(book->by_port, &port);
}

static struct tg_account *open_account(struct tg_book *book, const struct tg_port *port)
{
	const bool room = book->accounts->len < book->most;
	struct tg_account *account = room ? g_try_new0(struct tg_account, 1) : NULL;

	book->starved |= room && !account;
	if (!account)
		return NULL;
	account->ends[0] = *port;
	account->index = book->accounts->len;
	g_ptr_array_add(book->accounts, account);
	return account;
}

static struct tg_account *find_half(const struct tg_book *book, struct tg_port_id port)
{
	struct tg_account *account = tg_book_find_port(book, port);

	return account && !account->ends[1].id.guid ? account : NULL;
}

static struct tg_account *find_pair(struct tg_book *book, const struct tg_port *port,
				    const struct tg_port *peer)
{
	const struct tg_account key = { .ends = { { .id = port->id }, { .id = peer->id } } };
	struct tg_account *account = g_hash_table_lookup(book->by_pair, &key);

	if (account)
		return account;
	account = find_half(book, port->id) ?: find_half(book, peer->id);
	account = account ?: open_account(book, port);
	if (!account)
		return NULL;
	account->ends[1] = tg_same_port(account->ends[0].id, port->id) ? *peer : *port;
	g_hash_table_add(book->by_pair, account);
	return account;
}

struct tg_account *tg_book_find(struct tg_book *book, const struct tg_entry *entry)
{
	const struct tg_port *port = &entry->event.port, *peer = &entry->event.peer;
	struct tg_account *account = port->id.guid ? tg_book_find_port(book, port->id) : NULL;

	if (!port->id.guid ||
	    (account && (!peer->id.guid || has_ends(account, port->id, peer->id))))
		return account;
	account = peer->id.guid ? find_pair(book, port, peer) : open_account(book, port);
	for (unsigned int side = 0; account && side < 2 && account->ends[side].id.guid; side++)
		g_hash_table_replace(book->by_port, &account->ends[side].id, account);
	return account;
}
