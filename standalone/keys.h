/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The keys in an SM's files guid2mkey and guid2vskey, which have a port GUID and a key on each
 * line.
 */
#ifndef STANDALONE_KEYS_H
#define STANDALONE_KEYS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum tg_key_kind {
	TG_M_KEY,
	TG_VS_KEY,
	TG_KEY_KINDS,
};

/* Set the first two, and leave the rest zero. */
struct tg_keys {
	const char *folder;
	uint64_t given_m_key; /* for every port, unless it is 0 */
	GHashTable *by_guid[TG_KEY_KINDS];
	uint64_t usual[TG_KEY_KINDS]; /* that which most ports have */
};

/* A file that is not there has no keys. After any other failure, that file's keys stay. */
bool tg_keys_load(struct tg_keys *keys, GError **error);
void tg_keys_clear(struct tg_keys *keys);

/* A port that is not listed, or a GUID of 0, gets the usual one. */
uint64_t tg_keys_find(const struct tg_keys *keys, enum tg_key_kind kind, uint64_t guid);

#endif
