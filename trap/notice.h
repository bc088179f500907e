/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The Notice attribute of traps 129, 130 and 131. Fields are in host order. */
#ifndef TRAP_NOTICE_H
#define TRAP_NOTICE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TG_NOTICE_SMP_SIZE 64 /* in a trap, which has no room for the IssuerGID */
#define TG_NOTICE_SIZE 80 /* in a Report */

#define TG_LINK_CHANGE_TRAP 128
#define TG_TRAP_FIRST 129
#define TG_TRAP_KINDS 3 /* a trap's "kind" is its number less TG_TRAP_FIRST */

#define TG_LAST_UNICAST_LID 0xbfff

#define TG_NOTICE_URGENT 1 /* the type that these traps have */

struct tg_gid {
	uint64_t prefix;
	uint64_t guid;
};

struct tg_notice {
	struct tg_gid issuer_gid;
	uint32_t producer; /* the node type: 1 CA, 2 switch, 3 router */
	uint16_t issuer_lid;
	uint16_t trap;
	uint16_t lid;
	uint8_t port;
	uint8_t type;
};

static inline bool tg_is_link_trap(unsigned int number)
{
	return number >= TG_TRAP_FIRST && number < TG_TRAP_FIRST + TG_TRAP_KINDS;
}

/*
 * False unless the bytes are a generic Notice of one of the three traps. Padding is ignored, and
 * the IssuerGID is zero if `size` does not reach it.
 */
bool tg_notice_parse(struct tg_notice *notice, const uint8_t *wire, size_t size);

/* Writes every byte; the padding is zero. */
void tg_notice_build(uint8_t wire[TG_NOTICE_SIZE], const struct tg_notice *notice);

/* What a trap number means, such as "local link integrity"; "unknown" for other traps. */
const char *tg_trap_name(unsigned int number);

/* Whether it is trap 128. If so, `lid` is that of the switch that has issued it. */
bool tg_notice_is_link_change(const uint8_t wire[TG_NOTICE_SMP_SIZE], uint16_t *lid);

#endif
