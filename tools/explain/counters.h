/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A port's counters: which attribute holds each. */
#ifndef TOOLS_EXPLAIN_COUNTERS_H
#define TOOLS_EXPLAIN_COUNTERS_H

#include <stdbool.h>
#include <stdint.h>

#include "trap/counter.h"

/* Each has its name in sysfs and in libibmad. A bad cable raises the first four directly. */
/* clang-format off */
#define TG_COUNTER_TABLE(ROW) \
	ROW(SYMBOL_ERRORS, "symbol_error", ERR_SYM) \
	ROW(LINK_RECOVERIES, "link_error_recovery", LINK_RECOVERS) \
	ROW(INTEGRITY_ERRORS, "local_link_integrity_errors", ERR_LOCALINTEG) \
	ROW(RECEIVE_ERRORS, "port_rcv_errors", ERR_RCV) \
	ROW(LINK_DOWNED, "link_downed", LINK_DOWNED) \
	ROW(BUFFER_OVERRUNS, "excessive_buffer_overrun_errors", ERR_EXCESS_OVR) \
	ROW(REMOTE_ERRORS, "port_rcv_remote_physical_errors", ERR_PHYSRCV) \
	ROW(RELAY_ERRORS, "port_rcv_switch_relay_errors", ERR_SWITCH_REL) \
	ROW(XMIT_DISCARDS, "port_xmit_discards", XMT_DISCARDS) \
	ROW(XMIT_CONSTRAINT_ERRORS, "port_xmit_constraint_errors", ERR_XMTCONSTR) \
	ROW(RECEIVE_CONSTRAINT_ERRORS, "port_rcv_constraint_errors", ERR_RCVCONSTR) \
	ROW(VL15_DROPPED, "VL15_dropped", VL15_DROPPED) \
	ROW(XMIT_WAIT, "port_xmit_wait", XMT_WAIT) \
	ROW(PACKETS_RECEIVED, "port_rcv_packets", RCV_PKTS)

#define TG_COUNTER_ID(id, ...) TG_##id,
enum tg_counter { TG_COUNTER_TABLE(TG_COUNTER_ID) TG_COUNTERS };
/* clang-format on */

struct tg_counters {
	uint64_t values[TG_COUNTERS];
	uint8_t bits[TG_COUNTERS]; /* 0 for one that was not read */
};

const char *tg_counter_name(enum tg_counter counter);

/* Whether a port with this set of capabilities may be asked for PortCountersExtended. */
bool tg_counters_have_extended(unsigned int capabilities);

/* Takes each counter from the widest attribute that the port fills in. `extended` may be NULL. */
void tg_counters_decode(struct tg_counters *counters, unsigned int capabilities, uint8_t *basic,
			uint8_t *extended);

#endif
