// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/explain/link.h"

#include <glib.h>
#include <infiniband/mad.h>

#include "tools/explain/capabilities.h"

#define BASIC_SPEEDS 3
#define TRAINING 4
#define ERROR_RECOVERY 6
#define NAME_AT(names, i) ((size_t)(i) < G_N_ELEMENTS(names) ? (names)[i] : "unknown")

/* On the wire 2x, which came last, is above 12x. */
static uint8_t widths(uint8_t *port_info, enum MAD_FIELDS field)
{
	const unsigned int wire = mad_get_field(port_info, 0, field);

	return (wire & 0x01) | (wire & 0x10) >> 3 | (wire & 0x0e) << 1;
}

static uint8_t speeds(uint8_t *port_info, enum MAD_FIELDS basic, enum MAD_FIELDS extended,
		      unsigned int capabilities)
{
	unsigned int set = mad_get_field(port_info, 0, basic) & ((1U << BASIC_SPEEDS) - 1);

	if (tg_capable(capabilities, TG_CAP_EXTENDED_SPEEDS))
		set |= mad_get_field(port_info, 0, extended) << BASIC_SPEEDS;
	return set;
}

static uint8_t best(uint8_t set)
{
	return set ? 1U << g_bit_nth_msf(set, -1) : 0;
}

struct tg_link tg_link_decode(uint8_t *port_info, unsigned int capabilities)
{
	static const uint8_t vl_counts[16] = { 0, 1, 2, 4, 8, 15 };

	return (struct tg_link){
		.known = true,
		.state = mad_get_field(port_info, 0, IB_PORT_STATE_F),
		.physical_state = mad_get_field(port_info, 0, IB_PORT_PHYS_STATE_F),
		.vls = vl_counts[mad_get_field(port_info, 0, IB_PORT_OPER_VLS_F)],
		.width = best(widths(port_info, IB_PORT_LINK_WIDTH_ACTIVE_F)),
		.enabled_widths = widths(port_info, IB_PORT_LINK_WIDTH_ENABLED_F),
		.speed = best(speeds(port_info, IB_PORT_LINK_SPEED_ACTIVE_F,
				     IB_PORT_LINK_SPEED_EXT_ACTIVE_F, capabilities)),
		.enabled_speeds = speeds(port_info, IB_PORT_LINK_SPEED_ENABLED_F,
					 IB_PORT_LINK_SPEED_EXT_ENABLED_F, capabilities),
	};
}

static const char *libibmad_name(enum MAD_FIELDS field, uint32_t value)
{
	char name[64];

	mad_dump_val(field, name, sizeof(name), &value);
	return value && *name != '?' ? g_intern_string(name) : "unknown";
}

/* Two of the names in our JSON are shorter than libibmad's, and all widths and speeds differ. */
static const char *physical_state_name(uint8_t state)
{
	if (state == TRAINING || state == ERROR_RECOVERY)
		return state == TRAINING ? "Training" : "ErrorRecovery";
	return libibmad_name(IB_PORT_PHYS_STATE_F, state);
}

const char *tg_width_name(uint8_t set)
{
	static const char *const names[] = { "1x", "2x", "4x", "8x", "12x" };

	return NAME_AT(names, g_bit_nth_msf(set, -1));
}

const char *tg_speed_name(uint8_t set)
{
	static const char *const names[] = { "SDR", "DDR", "QDR", "FDR", "EDR", "HDR", "NDR" };

	return NAME_AT(names, g_bit_nth_msf(set, -1));
}

const char *tg_link_fact(const struct tg_link *link, enum tg_link_fact fact)
{
	char vls[4];

	if (!link->known || (fact > TG_LINK_PHYSICAL && !tg_link_is_up(link)))
		return NULL;
	g_snprintf(vls, sizeof(vls), "%u", link->vls);
	return (const char *[]){ libibmad_name(IB_PORT_STATE_F, link->state),
				 physical_state_name(link->physical_state),
				 tg_width_name(link->width), tg_speed_name(link->speed),
				 link->vls ? g_intern_string(vls) : NULL }[fact];
}
