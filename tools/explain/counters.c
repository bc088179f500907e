// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/explain/counters.h"

#include <glib.h>
#include <infiniband/mad.h>
#include <string.h>

#include "tools/explain/capabilities.h"

#define ROW(id, name, field) { name, IB_PC_##field##_F, IB_PC_EXT_##field##_F },

static const struct {
	const char *name;
	enum MAD_FIELDS basic;
	enum MAD_FIELDS extended;
} table[] = { TG_COUNTER_TABLE(ROW) };

const char *tg_counter_name(enum tg_counter counter)
{
	return table[counter].name;
}

bool tg_counters_have_extended(unsigned int capabilities)
{
	return tg_capable(capabilities, TG_CAP_EXTENDED_WIDTH) ||
	       tg_capable(capabilities, TG_CAP_EXTENDED_WIDTH_NO_IETF);
}

/* Without TG_CAP_EXTENDED_ERRORS, all of PortCountersExtended after the traffic is reserved. */
static bool is_extended(enum tg_counter counter, unsigned int capabilities)
{
	return tg_counters_have_extended(capabilities) &&
	       (counter == TG_PACKETS_RECEIVED || tg_capable(capabilities, TG_CAP_EXTENDED_ERRORS));
}

/* libibmad knows how wide a field is, and shows it by reading one that is all ones. */
static uint8_t bits_of(enum MAD_FIELDS field)
{
	uint8_t ones[IB_PC_DATA_SZ];

	return g_bit_storage(mad_get_field(memset(ones, 0xff, sizeof(ones)), 0, field));
}

void tg_counters_decode(struct tg_counters *counters, unsigned int capabilities, uint8_t *basic,
			uint8_t *extended)
{
	*counters = (struct tg_counters){ 0 };
	for (enum tg_counter i = 0; i < TG_COUNTERS; i++) {
		if (extended && is_extended(i, capabilities)) {
			counters->values[i] = mad_get_field64(extended, 0, table[i].extended);
			counters->bits[i] = 64;
		} else if (i != TG_XMIT_WAIT || tg_capable(capabilities, TG_CAP_XMIT_WAIT)) {
			counters->values[i] = mad_get_field(basic, 0, table[i].basic);
			counters->bits[i] = bits_of(table[i].basic);
		}
	}
}
