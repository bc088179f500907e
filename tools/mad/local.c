// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Time-outs are kept here, since ibsim has none. */
#include "tools/mad/local.h"

#include <endian.h>
#include <errno.h>
#include <string.h>
#include <poll.h>

#include "tools/cli/message.h"
#include "tools/cli/process.h"
#include "trap/registers.h"

#define ANSWER_TIMEOUT (2 * TG_SEC)
#define LONGEST_WAIT (100 * TG_MSEC) /* a signal does not end umad2sim's poll() */

struct request {
	tg_time deadline;
	uint32_t tid; /* the upper half is the kernel's, or the simulator's */
	tg_answer_fn *done;
	void *data;
};

/* Room for libibumad's header, whose size is known only at run time, and one MAD. */
struct packet {
	uint64_t words[(sizeof(ib_user_mad_t) + sizeof(union tg_packet)) / sizeof(uint64_t)];
};

union tg_packet tg_mad_new(uint8_t class, uint8_t method, uint16_t attribute)
{
	union tg_packet mad;

	memset(&mad, 0, sizeof(mad));
	mad.hdr.base_version = UMAD_BASE_VERSION;
	mad.hdr.mgmt_class = class;
	mad.hdr.class_version = class == UMAD_CLASS_SUBN_ADM ? UMAD_SA_CLASS_VERSION : 1;
	mad.hdr.method = method;
	mad.hdr.attr_id = htobe16(attribute);
	return mad;
}

static enum tg_agent agent_for(const union tg_packet *mad)
{
	if (mad->hdr.mgmt_class == UMAD_CLASS_SUBN_ADM)
		return TG_AGENT_SA;
	if (mad->hdr.mgmt_class == UMAD_CLASS_PERF_MGMT)
		return TG_AGENT_PERFORMANCE;
	if (mad->hdr.mgmt_class == TG_VENDOR_CLASS)
		return TG_AGENT_VENDOR;
	return mad->hdr.mgmt_class == UMAD_CLASS_SUBN_LID_ROUTED ? TG_AGENT_SMP : TG_AGENT_DIRECTED;
}

static bool transmit(struct tg_local *port, struct packet *packet, const union tg_packet *mad,
		     tg_time timeout)
{
	memcpy(umad_get_mad(packet), mad, sizeof(*mad));
	return umad_send(tg_local_fd(port, agent_for(mad)), port->agents[agent_for(mad)], packet,
			 sizeof(*mad), (int)(timeout / TG_MSEC), 0) == 0;
}

bool tg_local_send(struct tg_local *port, uint16_t lid, const union tg_packet *mad, tg_time timeout)
{
	const enum tg_agent agent = agent_for(mad);
	struct packet packet = { 0 };

	if (agent == TG_AGENT_SMP || agent == TG_AGENT_DIRECTED) {
		umad_set_addr(&packet, agent == TG_AGENT_SMP ? lid : TG_PERMISSIVE_LID, 0, 0, 0);
	} else {
		umad_set_addr(&packet, lid, 1, agent == TG_AGENT_SA ? port->state.sm_sl : 0,
			      (int)UMAD_QKEY);
		umad_set_pkey(&packet, port->state.pkey_index);
	}
	return transmit(port, &packet, mad, timeout);
}

static bool originate(struct tg_local *port, uint16_t lid, const union tg_packet *mad,
		      tg_time timeout)
{
	union tg_packet numbered = *mad;

	numbered.hdr.tid = htobe64(port->next_tid++);
	return tg_local_send(port, lid, &numbered, timeout);
}

bool tg_local_post(struct tg_local *port, const union tg_packet *mad)
{
	return originate(port, port->state.sm_lid, mad, 0);
}

/* One that cannot be sent just times out. Those of one user wait equally long, so the oldest
 * expires first. */
static void request_at(struct tg_local *port, uint16_t lid, const union tg_packet *mad,
		       tg_time timeout, struct request wanted)
{
	struct request *request = g_new(struct request, 1);

	*request = (struct request){ tg_after(tg_monotonic_now(), timeout), port->next_tid,
				     wanted.done, wanted.data };
	g_queue_push_tail(&port->requests, request);
	originate(port, lid, mad, timeout);
}

void tg_local_request(struct tg_local *port, const union tg_packet *mad, tg_answer_fn *done,
		      void *data)
{
	request_at(port, port->state.sm_lid, mad, ANSWER_TIMEOUT,
		   (struct request){ .done = done, .data = data });
}

static void finish(struct tg_local *port, GList *link, const union tg_packet *answer)
{
	g_autofree struct request *request = link->data;

	g_queue_delete_link(&port->requests, link);
	request->done(request->data, answer);
}

static void match(struct tg_local *port, const union tg_packet *mad, bool answered)
{
	for (GList *link = port->requests.head; link; link = link->next) {
		const struct request *request = link->data;

		if (request->tid == (uint32_t)be64toh(mad->hdr.tid)) {
			finish(port, link, answered ? mad : NULL);
			return;
		}
	}
	if (port->user.on_answer)
		port->user.on_answer(port->user.data, mad, answered);
}

static void expire(struct tg_local *port)
{
	const struct request *oldest;

	while ((oldest = g_queue_peek_head(&port->requests)) &&
	       oldest->deadline <= tg_monotonic_now())
		finish(port, port->requests.head, NULL);
}

/* The answer goes back in the request's packet, which holds the way: LID, SL, P_Key and GRH. */
static void serve(struct tg_local *port, struct packet *packet, union tg_packet *mad)
{
	ib_mad_addr_t *from = umad_get_mad_addr(packet);

	if (agent_for(mad) == TG_AGENT_SA && mad->hdr.method == UMAD_METHOD_REPORT) {
		if (port->user.on_report &&
		    !port->user.on_report(port->user.data, mad, be16toh(from->lid)))
			return;
		mad->hdr.method = UMAD_METHOD_REPORT_RESP;
		mad->hdr.status = 0;
		memset(mad->sa.data, 0, sizeof(mad->sa.data));
		from->qkey = htobe32(UMAD_QKEY);
		transmit(port, packet, mad, 0);
	} else if (port->answer && port->answer(port, mad)) {
		transmit(port, packet, mad, 0);
	}
}

/* Of a longer message, which the kernel has put together, only the start is kept. */
static bool read_packet(int fd, struct packet *packet)
{
	int length = sizeof(union tg_packet);
	g_autofree void *whole = NULL;

	if (umad_recv(fd, packet, &length, 0) >= 0)
		return true;
	if (errno != ENOSPC)
		return false;
	whole = g_malloc0(sizeof(*packet) + length);
	if (umad_recv(fd, whole, &length, 0) < 0)
		return false;
	memcpy(packet, whole, sizeof(*packet));
	return true;
}

static void receive(struct tg_local *port, int fd)
{
	struct packet packet = { 0 };
	union tg_packet mad;

	if (!read_packet(fd, &packet)) {
		if (errno != EAGAIN && errno != EINTR && !port->broken) {
			tg_note("cannot read from %s port %d: %s", port->ca, port->number,
				g_strerror(errno));
			port->broken = true;
		}
		return;
	}
	memcpy(&mad, umad_get_mad(&packet), sizeof(mad));
	if (umad_status(&packet)) /* one of ours, handed back */
		match(port, &mad, false);
	else if (mad.hdr.method & UMAD_METHOD_RESP_MASK)
		match(port, &mad, true);
	else
		serve(port, &packet, &mad);
}

/* Returns a descriptor that has a MAD, or -1. umad2sim polls only one, and has only one. */
static int await(const struct tg_local *port, int milliseconds)
{
	struct pollfd fds[] = { { port->fd, POLLIN, 0 }, { port->smi_fd, POLLIN, 0 } };

	if (port->smi_fd == port->fd || !port->user.queries_nodes)
		return umad_poll(port->fd, milliseconds) == 0 ? port->fd : -1;
	return poll(fds, G_N_ELEMENTS(fds), milliseconds) > 0 ? fds[!fds[0].revents].fd : -1;
}

bool tg_local_wait(struct tg_local *port, tg_time span)
{
	int fd = -1;

	span = tg_earlier(span, LONGEST_WAIT);
	if (port->broken)
		g_usleep(span / TG_USEC);
	else
		fd = await(port, (int)((span + TG_MSEC - 1) / TG_MSEC));
	if (fd >= 0)
		receive(port, fd);
	expire(port);
	if (port->user.after_wait)
		port->user.after_wait(port->user.data);
	return fd >= 0;
}

struct call {
	union tg_packet *mad;
	bool done;
	bool answered;
};

static void end_call(void *data, const union tg_packet *answer)
{
	struct call *call = data;

	call->done = true;
	call->answered = answer;
	if (answer)
		*call->mad = *answer;
}

bool tg_local_call_at(struct tg_local *port, uint16_t lid, union tg_packet *request_then_answer,
		      tg_time timeout)
{
	struct call call = { .mad = request_then_answer };

	request_at(port, lid, call.mad, timeout,
		   (struct request){ .done = end_call, .data = &call });
	while (!call.done)
		tg_local_wait(port, TG_NEVER);
	return call.answered;
}

bool tg_local_call(struct tg_local *port, union tg_packet *request_then_answer)
{
	return tg_local_call_at(port, port->state.sm_lid, request_then_answer, ANSWER_TIMEOUT);
}
