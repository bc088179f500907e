// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Preloaded into opensm, so that it knows a subscriber again.
 *
 * umad2sim leaves the P_Key index of a received MAD as malloc() gave it. OpenSM tells subscribers
 * apart by their whole address, and so now and then refuses to unsubscribe one, with ERR 4307.
 * The simulator has no partitions: a kernel would say 0.
 */
#include <dlfcn.h>
#include <infiniband/umad.h>

static __typeof__(umad_recv) *next;

__attribute__((constructor)) static void find_next(void)
{
	next = dlsym(RTLD_NEXT, "umad_recv");
}

int umad_recv(int portid, void *umad, int *length, int timeout_ms)
{
	const int agent = next(portid, umad, length, timeout_ms);

	if (agent >= 0)
		((struct ib_user_mad *)umad)->addr.pkey_index = 0;
	return agent;
}
