/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The first block of our port's P_Key table, which maps indexes to keys and back. */
#ifndef SIM_PKEYS_H
#define SIM_PKEYS_H

#include <stdint.h>
#include <string.h>

#include "rmpp/ibrmpp.h"

#define TG_PKEYS 32
#define TG_DEFAULT_PKEY 0xffff
#define TG_FULL_MEMBER 0x8000

/* Before the pump starts. */
void tg_pkeys_init(const char *sockname, unsigned int slot);

/* Without the lock, since it waits for ibsim: reads the table, unless that has just been done. */
void tg_pkeys_refresh(void);

/* 0, which matches nothing, for an index beyond the block. */
uint16_t tg_pkey_at(unsigned int index);

/* The entry that admits a packet with this key, or -1. */
int tg_pkey_index(uint16_t pkey);

/* A packet's key is kept in the route of its address, after the byte that traffic.c uses. */
static inline uint16_t tg_address_pkey(const struct ibrmpp_address *address)
{
	uint16_t pkey;

	memcpy(&pkey, address->route + 1, sizeof(pkey));
	return pkey;
}

static inline void tg_address_set_pkey(struct ibrmpp_address *address, uint16_t pkey)
{
	memcpy(address->route + 1, &pkey, sizeof(pkey));
}

#endif
