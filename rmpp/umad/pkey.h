/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Where a port has the default partition. Inline, so that libibrmpp need not export it. */
#ifndef RMPP_UMAD_PKEY_H
#define RMPP_UMAD_PKEY_H

#include <infiniband/umad.h>

#define TG_FULL_DEFAULT_PKEY 0xffff
#define TG_LIMITED_DEFAULT_PKEY 0x7fff

/* It need not be 0: `indx0` in partitions.conf puts another partition there. */
static inline uint16_t tg_default_pkey_index(const umad_port_t *port)
{
	uint16_t limited = 0;

	for (unsigned int i = 0; i < port->pkeys_size; i++) {
		if (port->pkeys[i] == TG_FULL_DEFAULT_PKEY)
			return i;
		if (port->pkeys[i] == TG_LIMITED_DEFAULT_PKEY)
			limited = i;
	}
	return limited;
}

#endif
