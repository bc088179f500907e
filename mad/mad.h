/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A query or a Set, to a directed route or to a LID, with what has come of it. */
#ifndef MAD_MAD_H
#define MAD_MAD_H

#include "fabric/paths.h"
#include "trap/registers.h"

#define TG_MAD_SIZE 256
#define TG_MAD_DATA_SIZE 192
#define TG_SMP_DATA_SIZE 64

enum tg_mad_class {
	TG_SMP_DIRECTED,
	TG_SMP_LID_ROUTED,
	TG_PERFORMANCE_MAD,
	TG_VENDOR_MAD, /* of trap/registers.h */
};

enum tg_mad_method {
	TG_GET,
	TG_SET,
	TG_MODIFY, /* a Get, and then a Set of what it has read */
};

enum tg_smp_attribute {
	TG_NODE_INFO = 0x11,
	TG_SWITCH_INFO = 0x12,
	TG_PORT_INFO = 0x15,
	TG_LINEAR_TABLE = 0x19,
	TG_MULTICAST_TABLE = 0x1b,
	TG_PORT_INFO_EXTENDED = 0x33,
};

/* Each has a window of its own, so that no kind of work can hold up another. */
enum tg_queue {
	TG_PORT_QUEUE,
	TG_SWITCH_QUEUE,
	TG_LINK_QUEUE,
	TG_COUNTER_QUEUE,
	TG_UNICAST_QUEUE,
	TG_MULTICAST_QUEUE,
	TG_QUEUES,
};

enum tg_mad_result {
	TG_MAD_FAILED, /* it had no route or no answer */
	TG_MAD_REFUSED,
	TG_MAD_ANSWERED,
	TG_MAD_CANCELLED, /* the Set of a TG_MODIFY was not wanted after all */
};

struct tg_mad {
	enum tg_queue queue;
	uint64_t tag; /* for whoever submits it */

	enum tg_mad_class mad_class;
	bool unroutable; /* it is to fail without being sent */
	struct tg_route route;
	uint16_t lid;
	uint8_t sl;
	uint64_t guid; /* of the port that should answer */
	uint64_t node_guid; /* if given, the SM is to learn from the answer to a PortInfo Set */
	uint64_t m_key; /* in the vendor's class, the VS key */

	enum tg_mad_method method;
	uint16_t attribute;
	uint32_t modifier;
	_Alignas(uint64_t) uint8_t data[TG_MAD_DATA_SIZE]; /* to set */

	enum tg_mad_result result;
	_Alignas(uint64_t) uint8_t answer[TG_MAD_DATA_SIZE];
};

static inline bool tg_mad_is_answered(const struct tg_mad *mad)
{
	return mad->result == TG_MAD_ANSWERED;
}

static inline bool tg_mad_is_smp(const struct tg_mad *mad)
{
	return mad->mad_class <= TG_SMP_LID_ROUTED;
}

/* Makes it that Get. */
void tg_mad_ask_register(struct tg_mad *mad, const struct tg_register_request *request);

/* As it goes on the wire. */
void tg_mad_encode(const struct tg_mad *mad, uint32_t tid, uint8_t bytes[TG_MAD_SIZE]);

/* The attribute in a response, or NULL if that is a refusal. */
const uint8_t *tg_mad_answer_in(const uint8_t response[TG_MAD_SIZE]);

/* From NodeInfo: the port at which the SMP has arrived. */
struct tg_port_id tg_node_info_port(const uint8_t *node_info);

/* From SwitchInfo: PortStateChange. To set it is to clear it. */
bool tg_switch_info_has_change(const uint8_t *switch_info);
void tg_switch_info_clear_change(uint8_t *switch_info);

/* Whether LinearFDBTop and MulticastFDBTop are the same in both. */
bool tg_switch_info_same_tops(const uint8_t *one, const uint8_t *other);

#endif
