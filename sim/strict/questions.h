/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * SMInfo Gets that an SM has been given. OpenSM ignores them while it starts and while it exits,
 * and an asker without time-outs would wait for ever, so they are repeated as a kernel would.
 */
#ifndef SIM_STRICT_QUESTIONS_H
#define SIM_STRICT_QUESTIONS_H

#include "sim/strict/clients.h"

/* Returns false if the question has failed instead, as it must when `last` is set. */
typedef bool tg_ask_fn(struct tg_sim_client *asker, struct tg_datagram *question, bool last);

void tg_questions_add(const struct tg_sim_client *asker, const struct tg_datagram *question,
		      gint64 now);
/* Whether the asker has had this answer already. */
bool tg_questions_is_answered(const struct tg_datagram *answer);
void tg_questions_answered(const struct tg_datagram *answer);
/* Calls `ask` for those that are due. Returns when the next is. */
gint64 tg_questions_repeat(tg_ask_fn *ask, gint64 now);

#endif
