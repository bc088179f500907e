// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/port-info.h"

#include "trap/notice.h"
#include "trap/wire.h"

enum offset {
	AT_LID = 16,
	AT_SM_LID = 18,
	AT_WIDTH_ENABLED = 29,
	AT_STATE = 32, /* below LinkSpeedSupported */
	AT_PHYSICAL_STATE = 33, /* above LinkDownDefaultState */
	AT_SPEED_ENABLED = 35, /* below LinkSpeedActive */
	AT_OPERATIONAL_VLS = 43, /* above the enforcement bits */
	AT_CLIENT_REREGISTER = 51, /* the top bit */
	AT_EXTENDED_SPEED_ENABLED = 63, /* the low five bits */
};

enum physical_state {
	POLLING = 2,
	DISABLED = 3,
};

static unsigned int state_of(const struct tg_port_info *info)
{
	return info->bytes[AT_STATE] & 0x0f;
}

bool tg_port_info_is_disabled(const struct tg_port_info *info)
{
	return info->bytes[AT_PHYSICAL_STATE] >> 4 == DISABLED;
}

/* On plain ibsim a disabled port stays Active. */
bool tg_port_info_is_up(const struct tg_port_info *info)
{
	return state_of(info) > TG_PORT_DOWN && !tg_port_info_is_disabled(info);
}

bool tg_port_info_is_active(const struct tg_port_info *info)
{
	return state_of(info) == TG_PORT_ACTIVE && !tg_port_info_is_disabled(info);
}

enum tg_port_state tg_port_info_state(const struct tg_port_info *info)
{
	if (tg_port_info_is_disabled(info))
		return TG_PORT_DOWN;
	return state_of(info) <= TG_PORT_ACTIVE ? state_of(info) : TG_PORT_ACTIVE;
}

static bool is_unicast(const uint8_t *field)
{
	const uint64_t lid = tg_get_be(field, 2);

	return lid && lid <= TG_LAST_UNICAST_LID;
}

bool tg_port_info_is_unconfigured(const struct tg_port_info *info)
{
	return !is_unicast(info->bytes + AT_LID) || !is_unicast(info->bytes + AT_SM_LID);
}

/* In each field that is cleared here, 0 means no change. The others are written back as read. */
void tg_port_info_switch(struct tg_port_info *info, bool off)
{
	uint8_t *bytes = info->bytes;

	bytes[AT_STATE] = (bytes[AT_STATE] & 0xf0) | (off ? TG_PORT_DOWN : 0);
	bytes[AT_PHYSICAL_STATE] = (off ? DISABLED : POLLING) << 4;
	bytes[AT_WIDTH_ENABLED] = 0;
	bytes[AT_SPEED_ENABLED] &= 0xf0;
	bytes[AT_OPERATIONAL_VLS] &= 0x0f;
	bytes[AT_CLIENT_REREGISTER] &= 0x7f;
	bytes[AT_EXTENDED_SPEED_ENABLED] &= 0xe0;
}
