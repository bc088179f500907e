// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/explain/link.h"

#include <glib.h>
#include <infiniband/mad.h>

#include "tools/explain/capabilities.h"

#define TRAINING 4
#define ERROR_RECOVERY 6

struct tg_link tg_link_decode(uint8_t *port_info, unsigned int capabilities)
{
	static const uint8_t vl_counts[16] = { 0, 1, 2, 4, 8, 15 };

	return (struct tg_link){
		.known = true,
		.state = mad_get_field(port_info, 0, IB_PORT_STATE_F),
		.physical_state = mad_get_field(port_info, 0, IB_PORT_PHYS_STATE_F),
		.vls = vl_counts[mad_get_field(port_info, 0, IB_PORT_OPER_VLS_F)],
		.training = tg_training_decode((const struct tg_port_info *)port_info,
					       tg_capable(capabilities, TG_CAP_EXTENDED_SPEEDS)),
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

const char *tg_link_fact(const struct tg_link *link, enum tg_link_fact fact)
{
	char vls[4];

	if (!link->known || (fact > TG_LINK_PHYSICAL && !tg_link_is_up(link)))
		return NULL;
	g_snprintf(vls, sizeof(vls), "%u", link->vls);
	return (const char *[]){ libibmad_name(IB_PORT_STATE_F, link->state),
				 physical_state_name(link->physical_state),
				 tg_width_name(link->training.width),
				 tg_speed_name(link->training.speed),
				 link->vls ? g_intern_string(vls) : NULL }[fact];
}
