// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/portinfo.h"

#include <stdio.h>
#include <string.h>

#include "sim/strict/links.h"
#include "sim/strict/counters.h"

#define EXTENDED_SPEEDS (1U << 31)
#define HAS_MULTICAST_TOP (1U << 30)
#define IS_SM (1U << 1)
#define LAST_UNICAST_LID 0xbfff
#define MAX_LOGGED 1000

/* Any value is reserved that is outside the range and below `special`, such as "all supported". */
static const struct {
	enum MAD_FIELDS field;
	uint32_t min, max, special;
} ranges[] = {
	{ IB_PORT_LID_F, 0, LAST_UNICAST_LID, UINT32_MAX },
	{ IB_PORT_SMLID_F, 0, LAST_UNICAST_LID, UINT32_MAX },
	{ IB_PORT_LINK_WIDTH_ENABLED_F, 0, 31, 255 },
	{ IB_PORT_PHYS_STATE_F, 0, TG_DISABLED, UINT32_MAX },
	{ IB_PORT_LINK_DOWN_DEF_F, 0, TG_POLLING, UINT32_MAX },
	{ IB_PORT_LINK_SPEED_ENABLED_F, 0, 7, 15 },
	{ IB_PORT_NEIGHBOR_MTU_F, 1, 5, UINT32_MAX },
	{ IB_PORT_OPER_VLS_F, 0, 5, UINT32_MAX },
	{ IB_PORT_LINK_SPEED_EXT_ENABLED_F, 0, 15, 30 },
};

/* What a Set changes on hardware, and ibsim forgets. */
static const enum MAD_FIELDS kept[] = {
	IB_PORT_MKEY_LEASE_F,	 IB_PORT_NEIGHBOR_MTU_F,   IB_PORT_SMSL_F,
	IB_PORT_VL_HIGH_LIMIT_F, IB_PORT_VL_STALL_COUNT_F, IB_PORT_PART_EN_INB_F,
	IB_PORT_PART_EN_OUTB_F,	 IB_PORT_SUBN_TIMEOUT_F,   IB_PORT_LOCAL_PHYS_ERR_F,
	IB_PORT_OVERRUN_ERR_F,
};

static uint32_t get(uint8_t *info, enum MAD_FIELDS field)
{
	return mad_get_field(info, 0, field);
}

static void put(uint8_t *info, enum MAD_FIELDS field, uint32_t value)
{
	mad_set_field(info, 0, field, value);
}

struct tg_sim_port *tg_portinfo_subject(struct tg_sim_port *arrival,
					const struct tg_datagram *request)
{
	const uint32_t number = tg_modifier(request) & ~EXTENDED_SPEEDS;

	return number || arrival->node->is_switch ? tg_node_port(arrival->node, number) : arrival;
}

void tg_portinfo_trim(const struct tg_sim_port *port, struct tg_datagram *set)
{
	if (!(tg_modifier(set) & EXTENDED_SPEEDS))
		put(tg_data(set), IB_PORT_LINK_SPEED_EXT_ENABLED_F, 0);
	if (port->number)
		return;
	/* A switch's port 0 has no link to take down. */
	put(tg_data(set), IB_PORT_STATE_F, 0);
	put(tg_data(set), IB_PORT_PHYS_STATE_F, 0);
}

static bool can_enter_state(const struct tg_sim_port *port, uint8_t *info)
{
	const uint32_t state = get(info, IB_PORT_STATE_F);

	if (state <= TG_DOWN)
		return true;
	return (state == TG_ARMED || state == TG_ACTIVE) && port->state == state - 1 &&
	       !get(info, IB_PORT_PHYS_STATE_F);
}

bool tg_portinfo_is_valid(const struct tg_sim_port *port, struct tg_datagram *set)
{
	for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
		const uint32_t value = get(tg_data(set), ranges[i].field);

		if (value < ranges[i].min || (value > ranges[i].max && value < ranges[i].special))
			return false;
	}
	return can_enter_state(port, tg_data(set)) &&
	       get(tg_data(set), IB_PORT_OPER_VLS_F) <= get(tg_data(set), IB_PORT_VL_CAP_F);
}

static void keep(struct tg_volatile *held, uint8_t *info)
{
	const uint32_t lanes = get(info, IB_PORT_OPER_VLS_F) ?: get(held->info, IB_PORT_OPER_VLS_F);

	memcpy(held->info, info, sizeof(held->info));
	put(held->info, IB_PORT_OPER_VLS_F, lanes);
	held->configured = true;
	if (!get(info, IB_PORT_MKEY_VIOL_F))
		held->key_violations = 0;
}

void tg_portinfo_apply(struct tg_sim_port *port, struct tg_datagram *set, gint64 now)
{
	const uint32_t state = get(tg_data(set), IB_PORT_STATE_F);
	const uint32_t physical_state = get(tg_data(set), IB_PORT_PHYS_STATE_F);

	keep(&port->held, tg_data(set));
	if (physical_state)
		tg_link_set_physical_state(port, physical_state, now);
	else if (state > TG_DOWN)
		port->state = state;
	else if (state == TG_DOWN && port->state != TG_DOWN)
		port->state = port->peer->state = TG_INIT;
}

static void show_kept(struct tg_volatile *held, uint8_t *info)
{
	put(info, IB_PORT_OPER_VLS_F,
	    get(held->info, IB_PORT_OPER_VLS_F) ?: get(info, IB_PORT_VL_CAP_F));
	/* These two would outlast a reset in ibsim. */
	put(info, IB_PORT_HOQ_LIFE_F, get(held->info, IB_PORT_HOQ_LIFE_F));
	mad_set_field64(info, 0, IB_PORT_GID_PREFIX_F,
			mad_get_field64(held->info, 0, IB_PORT_GID_PREFIX_F));
	for (size_t i = 0; held->configured && i < G_N_ELEMENTS(kept); i++)
		put(info, kept[i], get(held->info, kept[i]));
}

static void show_end_port(struct tg_sim_port *port, const struct tg_datagram *request,
			  uint8_t *info)
{
	tg_port_set_lid(port, get(info, IB_PORT_LID_F), get(info, IB_PORT_LMC_F),
			get(info, IB_PORT_SMLID_F));
	tg_mkey_show(port, request, info);
	tg_counters_announce(port->node, info);
	if (port->node->is_switch)
		put(info, IB_PORT_CAPMASK_F, get(info, IB_PORT_CAPMASK_F) | HAS_MULTICAST_TOP);
	/* ibsim loses the bit when the link comes up. */
	if (port->is_sm)
		put(info, IB_PORT_CAPMASK_F, get(info, IB_PORT_CAPMASK_F) | IS_SM);
}

void tg_portinfo_show(struct tg_sim_port *port, const struct tg_datagram *request, uint8_t *info)
{
	put(info, IB_PORT_STATE_F, port->state);
	put(info, IB_PORT_PHYS_STATE_F, tg_physical_state(port));
	show_kept(&port->held, info);
	if (port->narrow || (port->peer && port->peer->narrow))
		put(info, IB_PORT_LINK_WIDTH_ACTIVE_F, 1);
	if (port == tg_end_port(port))
		show_end_port(port, request, info);
	if (tg_modifier(request) & EXTENDED_SPEEDS)
		return;
	put(info, IB_PORT_LINK_SPEED_EXT_ACTIVE_F, 0);
	put(info, IB_PORT_LINK_SPEED_EXT_SUPPORTED_F, 0);
	put(info, IB_PORT_LINK_SPEED_EXT_ENABLED_F, 0);
}

void tg_portinfo_log(struct tg_sim_port *port, struct tg_datagram *set, enum tg_set_result result)
{
	static const char *const results[] = { "accepted", "invalid", "bad-key" };
	GString *line = g_string_new(NULL);

	g_string_printf(line, "result=%s modifier=0x%08x data=", results[result], tg_modifier(set));
	for (int i = 0; i < IB_SMP_DATA_SIZE; i++)
		g_string_append_printf(line, "%02x", tg_data(set)[i]);
	g_queue_push_tail(&port->sets, g_string_free(line, FALSE));
	if (port->sets.length > MAX_LOGGED)
		g_free(g_queue_pop_head(&port->sets));
}

void tg_portinfo_print_log(const struct tg_sim_port *port)
{
	for (const GList *link = port->sets.head; link; link = link->next)
		puts(link->data);
}
