/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The InformInfo attribute, which is a subscription, and the SA's rules for matching it. */
#ifndef TRAP_INFORM_H
#define TRAP_INFORM_H

#include "trap/notice.h"

#define TG_INFORM_SIZE 36

#define TG_ANY_LID 0xffff
#define TG_ANY_TYPE 0xffff
#define TG_ANY_TRAP 0xffff
#define TG_ANY_PRODUCER 0xffffff

struct tg_inform {
	struct tg_gid gid; /* if not zero, it takes the place of the LID range */
	uint16_t lid_begin;
	uint16_t lid_end; /* 0: lid_begin alone */
	uint16_t type;
	uint16_t trap;
	uint32_t producer;
	uint32_t qpn;
	uint8_t response_time;
	bool generic;
	bool subscribe;
};

void tg_inform_parse(struct tg_inform *inform, const uint8_t wire[TG_INFORM_SIZE]);
void tg_inform_build(uint8_t wire[TG_INFORM_SIZE], const struct tg_inform *inform);

/* Everything but the partition rule, which needs the subnet's P_Key tables. */
bool tg_inform_matches(const struct tg_inform *inform, const struct tg_notice *notice);

#endif
