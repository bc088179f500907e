// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/*
 * Linux refuses a response while its port has one with the same class, TID and LID that has not
 * completed. Here each completes at the end of the millisecond in which it was sent.
 */
#include "sim/agents.h"

/* Any more complete at once. */
#define MAX_IN_PROGRESS 64

struct response {
	const struct tg_inbox *port;
	__be64 tid;
	uint16_t lid;
	uint8_t mgmt_class;
};

static struct {
	struct response responses[MAX_IN_PROGRESS];
	unsigned int count;
	uint64_t sent_at;
} sending;

static bool is_equal(const struct response *a, const struct response *b)
{
	return a->port == b->port && a->tid == b->tid && a->lid == b->lid &&
	       a->mgmt_class == b->mgmt_class;
}

bool tg_response_begin(const struct tg_agent *agent, const struct umad_hdr *response, uint16_t lid,
		       uint64_t now)
{
	const struct response begun = { agent->inbox, response->tid, lid, response->mgmt_class };

	/* ibsim gives all its traps TID 0, where hardware tells them apart. */
	if (!response->tid)
		return true;
	if (sending.sent_at != now)
		sending.count = 0;
	sending.sent_at = now;
	for (unsigned int i = 0; i < sending.count; i++)
		if (is_equal(&sending.responses[i], &begun))
			return false;
	if (sending.count < MAX_IN_PROGRESS)
		sending.responses[sending.count++] = begun;
	return true;
}
