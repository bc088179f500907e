// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "mad/mad.h"

#include "trap/wire.h"

#define PERMISSIVE_LID 0xffff
#define DIRECTED_CLASS 0x81
#define DIRECTION_BIT 0x8000 /* in the status of a directed-route SMP */
#define STATE_CHANGE 0x04

enum mad_offset {
	AT_BASE_VERSION = 0,
	AT_CLASS = 1,
	AT_CLASS_VERSION = 2,
	AT_METHOD = 3,
	AT_STATUS = 4,
	AT_HOP_COUNT = 7,
	AT_TID = 8,
	AT_ATTRIBUTE = 16,
	AT_MODIFIER = 20,
	AT_M_KEY = 24,
	AT_DR_SLID = 32,
	AT_DR_DLID = 34,
	AT_DATA = 64,
	AT_FIRST_HOP = 129,
};

enum attribute_offset {
	AT_PORT_GUID = 20,
	AT_LOCAL_PORT = 36,
	AT_LINEAR_TOP = 6,
	AT_STATE_CHANGE = 11,
	AT_MULTICAST_TOP = 18,
};

_Static_assert(TG_VENDOR_DATA_SIZE == TG_MAD_DATA_SIZE, "a register must fit a MAD's data");

static size_t data_offset(const uint8_t bytes[TG_MAD_SIZE])
{
	return bytes[AT_CLASS] == TG_VENDOR_CLASS ? TG_VENDOR_DATA_AT : AT_DATA;
}

void tg_mad_ask_register(struct tg_mad *mad, const struct tg_register_request *request)
{
	mad->mad_class = TG_VENDOR_MAD;
	mad->method = TG_GET;
	mad->attribute = request->attribute;
	mad->modifier = request->modifier;
	memcpy(mad->data, request->data, sizeof(request->data));
}

void tg_mad_encode(const struct tg_mad *mad, uint32_t tid, uint8_t bytes[TG_MAD_SIZE])
{
	static const uint8_t classes[] = { DIRECTED_CLASS, 0x01, 0x04, TG_VENDOR_CLASS };

	memset(bytes, 0, TG_MAD_SIZE);
	bytes[AT_BASE_VERSION] = bytes[AT_CLASS_VERSION] = 1;
	bytes[AT_CLASS] = classes[mad->mad_class];
	bytes[AT_METHOD] = mad->method == TG_SET ? 0x02 : 0x01;
	tg_put_be(bytes + AT_TID, 8, tid);
	tg_put_be(bytes + AT_ATTRIBUTE, 2, mad->attribute);
	tg_put_be(bytes + AT_MODIFIER, 4, mad->modifier);
	tg_put_be(bytes + AT_M_KEY, 8, mad->mad_class == TG_PERFORMANCE_MAD ? 0 : mad->m_key);
	memcpy(bytes + data_offset(bytes), mad->data,
	       tg_mad_is_smp(mad) ? TG_SMP_DATA_SIZE : TG_MAD_DATA_SIZE);
	if (mad->mad_class != TG_SMP_DIRECTED)
		return;
	bytes[AT_HOP_COUNT] = mad->route.length;
	tg_put_be(bytes + AT_DR_SLID, 2, PERMISSIVE_LID);
	tg_put_be(bytes + AT_DR_DLID, 2, PERMISSIVE_LID);
	memcpy(bytes + AT_FIRST_HOP, mad->route.ports, mad->route.length);
}

const uint8_t *tg_mad_answer_in(const uint8_t response[TG_MAD_SIZE])
{
	const uint64_t ignored = response[AT_CLASS] == DIRECTED_CLASS ? DIRECTION_BIT : 0;

	return tg_get_be(response + AT_STATUS, 2) & ~ignored ? NULL :
							       response + data_offset(response);
}

struct tg_port_id tg_node_info_port(const uint8_t *node_info)
{
	return (struct tg_port_id){ tg_get_be(node_info + AT_PORT_GUID, 8),
				    node_info[AT_LOCAL_PORT] };
}

bool tg_switch_info_has_change(const uint8_t *switch_info)
{
	return switch_info[AT_STATE_CHANGE] & STATE_CHANGE;
}

void tg_switch_info_clear_change(uint8_t *switch_info)
{
	switch_info[AT_STATE_CHANGE] |= STATE_CHANGE;
}

bool tg_switch_info_same_tops(const uint8_t *one, const uint8_t *other)
{
	return !memcmp(one + AT_LINEAR_TOP, other + AT_LINEAR_TOP, 2) &&
	       !memcmp(one + AT_MULTICAST_TOP, other + AT_MULTICAST_TOP, 2);
}
