/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* An open port: the messages that wait for umad_recv(), and a descriptor that says so. */
#ifndef SIM_INBOX_H
#define SIM_INBOX_H

#include <infiniband/umad.h>
#include <stdbool.h>

#include "rmpp/ibrmpp.h"

struct tg_inbox;

/* The descriptor, which is the program's port id, or a negative errno value. */
int tg_inbox_open(void);
struct tg_inbox *tg_inbox_find(int fd);
void tg_inbox_close(struct tg_inbox *inbox);

/* Takes over `message`, which came from malloc(). A full inbox drops it. */
void tg_inbox_put(struct tg_inbox *inbox, uint32_t agent_id, int status,
		  const struct ibrmpp_address *peer, void *message, size_t length);

/* Whether the next message belongs to a partition. */
bool tg_inbox_needs_pkeys(const struct tg_inbox *inbox);

/* As umad_recv() without a wait: the agent's id, -EAGAIN, -ENOSPC or -EINVAL. */
int tg_inbox_take(struct tg_inbox *inbox, struct ib_user_mad *umad, int *length);

#endif
