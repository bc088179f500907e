// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/explain/capabilities.h"

#include <infiniband/mad.h>

/* Bits count from a field's lowest, in host order: CapabilityMask2 is not aligned to a byte. */
static const struct {
	const char *name;
	enum tg_capability_source source;
	enum MAD_FIELDS mask;
	unsigned int bit;
} table[TG_CAPABILITIES] = {
	[TG_CAP_EXTENDED_SPEEDS] = { "extended_speeds", TG_FROM_PORT_INFO, IB_PORT_CAPMASK_F, 14 },
	[TG_CAP_EXTENDED_WIDTH] = { "extended_width", TG_FROM_CLASS_PORT_INFO, IB_CPI_CAPMASK_F,
				    9 },
	[TG_CAP_EXTENDED_WIDTH_NO_IETF] = { "extended_width_no_ietf", TG_FROM_CLASS_PORT_INFO,
					    IB_CPI_CAPMASK_F, 10 },
	[TG_CAP_XMIT_WAIT] = { "xmit_wait", TG_FROM_CLASS_PORT_INFO, IB_CPI_CAPMASK_F, 12 },
	[TG_CAP_EXTENDED_ERRORS] = { "extended_errors", TG_FROM_CLASS_PORT_INFO, IB_CPI_CAPMASK2_F,
				     1 },
};

unsigned int tg_capabilities_decode(enum tg_capability_source source, uint8_t *attribute)
{
	unsigned int set = 0;

	for (enum tg_capability i = 0; i < TG_CAPABILITIES; i++) {
		if (table[i].source == source &&
		    (mad_get_field(attribute, 0, table[i].mask) >> table[i].bit) & 1)
			set |= 1U << i;
	}
	return set;
}

const char *tg_capability_name(enum tg_capability capability)
{
	return table[capability].name;
}
