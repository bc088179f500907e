/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the fabric has shown, as the SM hands it to the ledger. */
#ifndef CABLE_OBSERVATION_H
#define CABLE_OBSERVATION_H

#include "cable/signal.h"
#include "fabric/port.h"
#include "trap/time.h"

struct tg_observation {
	struct tg_port_id at;
	enum tg_signal signal;
	tg_time when;
	uint32_t producer; /* this and `notice_type` are the trap's own */
	uint8_t notice_type;
};

/* What is to be done with a trap 128. */
enum tg_trap_128 {
	TG_128_PASS,
	TG_128_REPORT, /* repress and report it, as OpenSM would */
	TG_128_REPRESS, /* no more than that, as it is over ten in a row */
};

/* What a switch's port has said. */
struct tg_port_reading {
	struct tg_port_id at;
	tg_time when; /* it was so then or later */
	uint8_t port_state; /* enum tg_port_state */
	uint8_t sm_state; /* the same, as the SM had it before */
	bool disabled;
	bool set; /* it answers a Set */
	bool queried; /* it is part of a switch query, and not of a sweep */
	bool reset; /* the port is a host's, and has lost its LID; the rest is then zero */
};

#endif
