/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Seeded loss, duplication and reordering, for one direction. */
#ifndef SIM_FAULTS_H
#define SIM_FAULTS_H

#include "sim/datagram.h"
#include "sim/settings.h"

struct tg_faults {
	const struct tg_settings *settings;
	void (*deliver)(const struct tg_datagram *datagram, uint64_t now);
	uint64_t random;
	uint64_t deadline; /* of the packet held back, or IBRMPP_NEVER */
	struct tg_datagram held;
};

void tg_faults_init(struct tg_faults *faults, const struct tg_settings *settings, uint64_t stream,
		    void (*deliver)(const struct tg_datagram *datagram, uint64_t now));

/* Delivers up to three packets: this one, its double, and one that it has overtaken. */
void tg_faults_pass(struct tg_faults *faults, const struct tg_datagram *datagram, uint64_t now);

/* Delivers the packet held back, if any. */
void tg_faults_release(struct tg_faults *faults, uint64_t now);

#endif
