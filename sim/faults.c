// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/faults.h"

/* How long a packet waits to be overtaken, in ms. */
#define HOLD_TIME 5

void tg_faults_init(struct tg_faults *faults, const struct tg_settings *settings, uint64_t stream,
		    void (*deliver)(const struct tg_datagram *datagram, uint64_t now))
{
	*faults = (struct tg_faults){
		.settings = settings,
		.deliver = deliver,
		.random = settings->seed ^ stream << 63,
		.deadline = IBRMPP_NEVER,
	};
}

/* SplitMix64, so that the program's own random() is left alone. */
static bool happens(struct tg_faults *faults, double chance)
{
	uint64_t bits;

	if (chance <= 0)
		return false;
	bits = faults->random += 0x9e3779b97f4a7c15;
	bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
	bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
	return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53 < chance;
}

void tg_faults_release(struct tg_faults *faults, uint64_t now)
{
	if (faults->deadline == IBRMPP_NEVER)
		return;
	faults->deadline = IBRMPP_NEVER;
	faults->deliver(&faults->held, now);
}

void tg_faults_pass(struct tg_faults *faults, const struct tg_datagram *datagram, uint64_t now)
{
	const struct tg_settings *settings = faults->settings;

	if (tg_is_smp_class(datagram->mad.header.mgmt_class) && !settings->fault_smps) {
		faults->deliver(datagram, now);
		return;
	}
	if (happens(faults, settings->loss))
		return;
	if (happens(faults, settings->duplicate))
		faults->deliver(datagram, now);
	if (happens(faults, settings->reorder) && faults->deadline == IBRMPP_NEVER) {
		faults->held = *datagram;
		faults->deadline = now + HOLD_TIME;
		return;
	}
	faults->deliver(datagram, now);
	tg_faults_release(faults, now);
}
