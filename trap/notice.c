// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/notice.h"

#include <string.h>

#include "trap/wire.h"

#define IS_GENERIC 0x80

enum offset {
	AT_TYPE = 0,
	AT_PRODUCER = 1,
	AT_TRAP = 4,
	AT_ISSUER_LID = 6,
	AT_LID = 12,
	AT_PORT = 14,
	AT_PREFIX = 64,
	AT_GUID = 72,
};

bool tg_notice_parse(struct tg_notice *notice, const uint8_t *wire, size_t size)
{
	if (size < TG_NOTICE_SMP_SIZE || !(wire[AT_TYPE] & IS_GENERIC) ||
	    !tg_is_link_trap(tg_get_be(wire + AT_TRAP, 2)))
		return false;

	*notice = (struct tg_notice){
		.type = wire[AT_TYPE] & ~IS_GENERIC,
		.producer = tg_get_be(wire + AT_PRODUCER, 3),
		.trap = tg_get_be(wire + AT_TRAP, 2),
		.issuer_lid = tg_get_be(wire + AT_ISSUER_LID, 2),
		.lid = tg_get_be(wire + AT_LID, 2),
		.port = wire[AT_PORT],
	};
	if (size >= TG_NOTICE_SIZE) {
		notice->issuer_gid.prefix = tg_get_be(wire + AT_PREFIX, 8);
		notice->issuer_gid.guid = tg_get_be(wire + AT_GUID, 8);
	}
	return true;
}

bool tg_notice_is_link_change(const uint8_t wire[TG_NOTICE_SMP_SIZE], uint16_t *lid)
{
	*lid = tg_get_be(wire + AT_ISSUER_LID, 2);
	return wire[AT_TYPE] & IS_GENERIC && tg_get_be(wire + AT_TRAP, 2) == TG_LINK_CHANGE_TRAP;
}

void tg_notice_build(uint8_t wire[TG_NOTICE_SIZE], const struct tg_notice *notice)
{
	memset(wire, 0, TG_NOTICE_SIZE);
	wire[AT_TYPE] = IS_GENERIC | notice->type;
	tg_put_be(wire + AT_PRODUCER, 3, notice->producer);
	tg_put_be(wire + AT_TRAP, 2, notice->trap);
	tg_put_be(wire + AT_ISSUER_LID, 2, notice->issuer_lid);
	tg_put_be(wire + AT_LID, 2, notice->lid);
	wire[AT_PORT] = notice->port;
	tg_put_be(wire + AT_PREFIX, 8, notice->issuer_gid.prefix);
	tg_put_be(wire + AT_GUID, 8, notice->issuer_gid.guid);
}

const char *tg_trap_name(unsigned int number)
{
	static const char *const names[TG_TRAP_KINDS] = {
		"local link integrity",
		"excessive buffer overrun",
		"flow control update watchdog",
	};

	return tg_is_link_trap(number) ? names[number - TG_TRAP_FIRST] : "unknown";
}
