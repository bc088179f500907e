// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The M_Key check of an end port. */
#include "sim/strict/portinfo.h"

enum protection {
	KEY_READABLE,
	KEY_HIDDEN
};

static uint64_t key_of(struct tg_sim_port *port)
{
	return mad_get_field64(port->held.info, 0, IB_PORT_MKEY_F);
}

static unsigned int protection_of(struct tg_sim_port *port)
{
	return mad_get_field(port->held.info, 0, IB_PORT_MKEY_PROT_BITS_F);
}

static bool matches(struct tg_sim_port *port, const struct tg_datagram *smp)
{
	return !key_of(port) ||
	       key_of(port) == mad_get_field64((void *)smp->mad.bytes, 0, IB_MAD_MKEY_F);
}

/* Once the lease has run out anybody may read the key, so that a new SM can take over. */
static void expire_lease(struct tg_sim_port *port, gint64 now)
{
	if (!port->held.lease_ends_at || now < port->held.lease_ends_at)
		return;
	port->held.lease_ends_at = 0;
	mad_set_field(port->held.info, 0, IB_PORT_MKEY_PROT_BITS_F, KEY_READABLE);
}

bool tg_mkey_allows(struct tg_sim_port *port, const struct tg_datagram *smp, gint64 now)
{
	expire_lease(port, now);
	return matches(port, smp) ||
	       (tg_is_smp(smp, UMAD_METHOD_GET) && protection_of(port) <= KEY_HIDDEN);
}

void tg_mkey_account(struct tg_sim_port *port, const struct tg_datagram *smp, gint64 now)
{
	const gint64 lease = mad_get_field(port->held.info, 0, IB_PORT_MKEY_LEASE_F);

	if (matches(port, smp))
		port->held.lease_ends_at = 0;
	if (tg_mkey_allows(port, smp, now))
		return;
	port->held.key_violations = MIN(port->held.key_violations + 1, UINT16_MAX);
	if (lease && !port->held.lease_ends_at)
		port->held.lease_ends_at = now + lease * G_USEC_PER_SEC;
}

void tg_mkey_show(struct tg_sim_port *port, const struct tg_datagram *request, uint8_t *info)
{
	const bool readable = !tg_is_smp(request, UMAD_METHOD_GET) || matches(port, request) ||
			      protection_of(port) == KEY_READABLE;

	mad_set_field64(info, 0, IB_PORT_MKEY_F, readable ? key_of(port) : 0);
	mad_set_field(info, 0, IB_PORT_MKEY_PROT_BITS_F, protection_of(port));
	mad_set_field(info, 0, IB_PORT_MKEY_VIOL_F, port->held.key_violations);
}
