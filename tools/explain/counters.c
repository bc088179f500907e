// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/explain/counters.h"

#include <glib.h>
#include <infiniband/mad.h>
#include <string.h>

#include "tools/explain/capabilities.h"

static const struct {
	const char *name;
	enum MAD_FIELDS basic;
	enum MAD_FIELDS extended;
} table[TG_COUNTERS] = {
	[TG_SYMBOL_ERRORS] = { "symbol_error", IB_PC_ERR_SYM_F, IB_PC_EXT_ERR_SYM_F },
	[TG_LINK_RECOVERIES] = { "link_error_recovery", IB_PC_LINK_RECOVERS_F,
				 IB_PC_EXT_LINK_RECOVERS_F },
	[TG_INTEGRITY_ERRORS] = { "local_link_integrity_errors", IB_PC_ERR_LOCALINTEG_F,
				  IB_PC_EXT_ERR_LOCALINTEG_F },
	[TG_RECEIVE_ERRORS] = { "port_rcv_errors", IB_PC_ERR_RCV_F, IB_PC_EXT_ERR_RCV_F },
	[TG_LINK_DOWNED] = { "link_downed", IB_PC_LINK_DOWNED_F, IB_PC_EXT_LINK_DOWNED_F },
	[TG_BUFFER_OVERRUNS] = { "excessive_buffer_overrun_errors", IB_PC_ERR_EXCESS_OVR_F,
				 IB_PC_EXT_ERR_EXCESS_OVR_F },
	[TG_REMOTE_ERRORS] = { "port_rcv_remote_physical_errors", IB_PC_ERR_PHYSRCV_F,
			       IB_PC_EXT_ERR_PHYSRCV_F },
	[TG_RELAY_ERRORS] = { "port_rcv_switch_relay_errors", IB_PC_ERR_SWITCH_REL_F,
			      IB_PC_EXT_ERR_SWITCH_REL_F },
	[TG_XMIT_DISCARDS] = { "port_xmit_discards", IB_PC_XMT_DISCARDS_F,
			       IB_PC_EXT_XMT_DISCARDS_F },
	[TG_XMIT_CONSTRAINT_ERRORS] = { "port_xmit_constraint_errors", IB_PC_ERR_XMTCONSTR_F,
					IB_PC_EXT_ERR_XMTCONSTR_F },
	[TG_RECEIVE_CONSTRAINT_ERRORS] = { "port_rcv_constraint_errors", IB_PC_ERR_RCVCONSTR_F,
					   IB_PC_EXT_ERR_RCVCONSTR_F },
	[TG_VL15_DROPPED] = { "VL15_dropped", IB_PC_VL15_DROPPED_F, IB_PC_EXT_VL15_DROPPED_F },
	[TG_XMIT_WAIT] = { "port_xmit_wait", IB_PC_XMT_WAIT_F, IB_PC_EXT_XMT_WAIT_F },
	[TG_PACKETS_RECEIVED] = { "port_rcv_packets", IB_PC_RCV_PKTS_F, IB_PC_EXT_RCV_PKTS_F },
};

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
