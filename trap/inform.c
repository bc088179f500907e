// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "trap/inform.h"

#include <string.h>

#include "trap/wire.h"

#define RESPONSE_TIME_MASK 0x1f

enum offset {
	AT_PREFIX = 0,
	AT_GUID = 8,
	AT_LID_BEGIN = 16,
	AT_LID_END = 18,
	AT_GENERIC = 22,
	AT_SUBSCRIBE = 23,
	AT_TYPE = 24,
	AT_TRAP = 26,
	AT_QPN = 28,
	AT_RESPONSE_TIME = 31,
	AT_PRODUCER = 33,
};

void tg_inform_parse(struct tg_inform *inform, const uint8_t wire[TG_INFORM_SIZE])
{
	*inform = (struct tg_inform){
		.gid = { tg_get_be(wire + AT_PREFIX, 8), tg_get_be(wire + AT_GUID, 8) },
		.lid_begin = tg_get_be(wire + AT_LID_BEGIN, 2),
		.lid_end = tg_get_be(wire + AT_LID_END, 2),
		.generic = wire[AT_GENERIC],
		.subscribe = wire[AT_SUBSCRIBE],
		.type = tg_get_be(wire + AT_TYPE, 2),
		.trap = tg_get_be(wire + AT_TRAP, 2),
		.qpn = tg_get_be(wire + AT_QPN, 3),
		.response_time = wire[AT_RESPONSE_TIME] & RESPONSE_TIME_MASK,
		.producer = tg_get_be(wire + AT_PRODUCER, 3),
	};
}

void tg_inform_build(uint8_t wire[TG_INFORM_SIZE], const struct tg_inform *inform)
{
	memset(wire, 0, TG_INFORM_SIZE);
	tg_put_be(wire + AT_PREFIX, 8, inform->gid.prefix);
	tg_put_be(wire + AT_GUID, 8, inform->gid.guid);
	tg_put_be(wire + AT_LID_BEGIN, 2, inform->lid_begin);
	tg_put_be(wire + AT_LID_END, 2, inform->lid_end);
	wire[AT_GENERIC] = inform->generic;
	wire[AT_SUBSCRIBE] = inform->subscribe;
	tg_put_be(wire + AT_TYPE, 2, inform->type);
	tg_put_be(wire + AT_TRAP, 2, inform->trap);
	tg_put_be(wire + AT_QPN, 3, inform->qpn);
	wire[AT_RESPONSE_TIME] = inform->response_time & RESPONSE_TIME_MASK;
	tg_put_be(wire + AT_PRODUCER, 3, inform->producer);
}

static bool issuer_matches(const struct tg_inform *inform, const struct tg_notice *notice)
{
	/* OpenSM accepts an end of 0 as a single LID, and then never matches it. We do. */
	uint16_t end = inform->lid_end ? inform->lid_end : inform->lid_begin;

	if (inform->gid.prefix || inform->gid.guid)
		return inform->gid.prefix == notice->issuer_gid.prefix &&
		       inform->gid.guid == notice->issuer_gid.guid;
	return inform->lid_begin == TG_ANY_LID ||
	       (inform->lid_begin <= notice->issuer_lid && notice->issuer_lid <= end);
}

bool tg_inform_matches(const struct tg_inform *inform, const struct tg_notice *notice)
{
	return inform->generic && (inform->trap == TG_ANY_TRAP || inform->trap == notice->trap) &&
	       (inform->type == TG_ANY_TYPE || inform->type == notice->type) &&
	       (inform->producer == TG_ANY_PRODUCER || inform->producer == notice->producer) &&
	       issuer_matches(inform, notice);
}
