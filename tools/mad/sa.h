/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Questions to the subnet administrator, and what its answers hold. */
#ifndef TOOLS_MAD_SA_H
#define TOOLS_MAD_SA_H

#include "tools/mad/local.h"
#include "trap/inform.h"

#define TG_DESCRIPTION_SIZE 64

struct tg_node_record {
	uint64_t node_guid;
	uint8_t type;
	uint8_t ports;
	char description[TG_DESCRIPTION_SIZE + 1]; /* any bytes */
};

/* A key of 0 makes an untrusted request. */
union tg_packet tg_sa_get_node(uint64_t port_guid, uint64_t key);
union tg_packet tg_sa_get_subscriptions(const struct tg_gid *subscriber, uint64_t key);
union tg_packet tg_sa_set_subscription(const struct tg_inform *inform, uint64_t key);

/* UMAD_SA_STATUS_SUCCESS or another of its kind; -1 for an error outside the SA's own codes. */
int tg_sa_status(const union tg_packet *answer);

bool tg_sa_is_empty(const union tg_packet *table);
bool tg_sa_parse_node(struct tg_node_record *node, const union tg_packet *answer);

#endif
