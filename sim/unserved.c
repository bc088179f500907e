// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/unserved.h"

#include <infiniband/umad_sm.h>
#include <string.h>

/* Beyond it the oldest is forgotten, and times out. */
#define MAX_QUESTIONS 64

/* An entry with DLID 0 is free. */
static struct tg_datagram refusals[MAX_QUESTIONS];

bool tg_unserved_refuse(union tg_sim_mad *mad)
{
	uint16_t status = UMAD_STATUS_ATTR_NOT_SUPPORTED;

	if (mad->header.method != UMAD_METHOD_GET && mad->header.method != UMAD_METHOD_SET)
		return false;
	if (mad->header.mgmt_class == UMAD_CLASS_SUBN_DIRECTED_ROUTE)
		status |= UMAD_SMP_DIRECTION;
	if (ibrmpp_is_active(mad, sizeof(*mad)))
		memset(&mad->vendor.rmpp_hdr, 0, sizeof(mad->vendor.rmpp_hdr));
	mad->header.method = UMAD_METHOD_GET_RESP;
	mad->header.status = htobe16(status);
	return true;
}

bool tg_unserved_ask(const struct tg_datagram *returned, struct tg_datagram *question)
{
	static unsigned int asked;
	struct tg_datagram refusal = *returned;

	if (be32toh(returned->dqp) != 1 ||
	    returned->mad.header.mgmt_class == UMAD_CLASS_PERF_MGMT ||
	    !tg_unserved_refuse(&refusal.mad))
		return false;
	refusals[asked++ % MAX_QUESTIONS] = refusal;
	*question = (struct tg_datagram){ .dlid = returned->dlid,
					  .dqp = returned->dqp,
					  .sqp = returned->sqp,
					  .length = htobe64(IBRMPP_MAD_SIZE),
					  .mad.bytes = { 0 } };
	question->mad.header = (struct umad_hdr){ .base_version = UMAD_BASE_VERSION,
						  .mgmt_class = UMAD_CLASS_PERF_MGMT,
						  .class_version = 1,
						  .method = UMAD_METHOD_GET,
						  .tid = returned->mad.header.tid,
						  .attr_id = htobe16(UMAD_ATTR_CLASS_PORT_INFO) };
	return true;
}

/* ibsim writes over the top 16 bits. */
static bool is_same_tid(const struct tg_datagram *a, const struct tg_datagram *b)
{
	return !(be64toh(a->mad.header.tid ^ b->mad.header.tid) << 16);
}

void tg_unserved_translate(struct tg_datagram *datagram)
{
	if (datagram->mad.header.mgmt_class != UMAD_CLASS_PERF_MGMT ||
	    !tg_is_response(&datagram->mad.header))
		return;
	for (struct tg_datagram *each = refusals; each < refusals + MAX_QUESTIONS; each++) {
		if (each->dlid && each->dlid == datagram->slid && is_same_tid(each, datagram)) {
			datagram->mad = each->mad;
			each->dlid = 0;
			return;
		}
	}
}
