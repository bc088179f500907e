/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The ledger and the options, behind their lock. Nothing that can block is done under it. */
#ifndef CORE_LOCK_H
#define CORE_LOCK_H

#include "core/state.h"

/* The only ways to the ledger, which must not be kept beyond the unlock. */
struct tg_ledger *tg_core_lock(struct tg_core *core);
const struct tg_ledger *tg_core_read(struct tg_core *core);
void tg_core_unlock(struct tg_core *core);

/* Each makes one call under the lock, with the ledger as the first argument. */
#define TG_LEDGER(core, function, ...) TG_CALL_LEDGER(tg_core_lock, core, function, ##__VA_ARGS__)
#define TG_READ_LEDGER(core, function, ...) \
	TG_CALL_LEDGER(tg_core_read, core, function, ##__VA_ARGS__)
#define TG_CALL_LEDGER(take, core, function, ...)                            \
	({                                                                   \
		__auto_type held_ledger = take(core);                        \
		TG_UNLOCK_AT_END(&((struct tg_core *)(core))->guarded.lock); \
		function(held_ledger, ##__VA_ARGS__);                        \
	})

/* With the subnet lock too, so that the ledger can look. Leaving tells of what has changed. */
struct tg_ledger *tg_core_enter(struct tg_core *core);
void tg_core_leave(struct tg_core *core);

/* Publishes the ledger's events, and wakes whoever has to act on a change. With no lock held. */
void tg_core_tell(struct tg_core *core);

/* Only the events, in the middle of many changes. */
void tg_core_tell_events(struct tg_core *core);

void tg_core_configure(struct tg_core *core, const struct tg_options *options);

#endif
