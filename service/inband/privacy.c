// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* What is kept from a requester whose key is not secret. See docs/protocols.md. */
#include "service/inband/table.h"

#define DEFAULT_KEY UINT64_C(1)
#define ORDERED_BY "ordered by "

bool tg_is_secret_key(uint64_t key)
{
	return key && key != DEFAULT_KEY && key != GUINT64_SWAP_LE_BE(DEFAULT_KEY);
}

/* The reason of an order quotes its uid and note, and outlasts both the note and `ordered`. */
static void remove_quote(char reason[TG_REASON_SIZE])
{
	if (g_str_has_prefix(reason, ORDERED_BY))
		g_strlcpy(reason, ORDERED_BY "an operator", TG_REASON_SIZE);
}

void tg_remove_notes(struct tg_record *row)
{
	struct tg_admin_record *admin = &row->admin;

	admin->disable_note = admin->mute_note = admin->drain_note = (struct tg_note){ 0 };
	remove_quote(admin->reason);
	remove_quote(row->reason);
}
