/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What a port says that it supports. Every capability bit is decoded here, through one table. */
#ifndef TOOLS_EXPLAIN_CAPABILITIES_H
#define TOOLS_EXPLAIN_CAPABILITIES_H

#include <stdbool.h>
#include <stdint.h>

enum tg_capability {
	TG_CAP_EXTENDED_SPEEDS,
	TG_CAP_EXTENDED_WIDTH,
	TG_CAP_EXTENDED_WIDTH_NO_IETF,
	TG_CAP_XMIT_WAIT,
	TG_CAP_EXTENDED_ERRORS,
	TG_CAPABILITIES,
};

/* Where a capability is announced. */
enum tg_capability_source {
	TG_FROM_PORT_INFO, /* on a switch, that of port 0 */
	TG_FROM_CLASS_PORT_INFO, /* of the performance class */
};

/* The set of those that this attribute announces. Sets are joined with |. */
unsigned int tg_capabilities_decode(enum tg_capability_source source, uint8_t *attribute);

static inline bool tg_capable(unsigned int set, enum tg_capability capability)
{
	return set & (1U << capability);
}

const char *tg_capability_name(enum tg_capability capability);

#endif
