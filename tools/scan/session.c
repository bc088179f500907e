// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/scan/session.h"

#include <endian.h>

#include "service/clock.h"
#include "tools/cli/input.h"
#include "tools/cli/message.h"
#include "tools/mad/keys.h"

#define DISCOVERY_POLL (5 * TG_MSEC)
#define READS_AT_ONCE 64

static void take_answer(void *context, const union tg_packet *mad, bool answered)
{
	const struct tg_session *session = context;

	if (session->host.core)
		tg_core_answer(session->host.core, (uint32_t)be64toh(mad->hdr.tid), 0,
			       answered ? (const uint8_t *)mad : NULL);
}

static bool send_mad(void *port, const uint8_t mad[TG_MAD_SIZE], uint16_t lid)
{
	union tg_packet packet;

	memcpy(&packet, mad, sizeof(packet));
	return tg_local_send(port, lid, &packet, TG_MAD_TIMEOUT);
}

static uint32_t next_tid(void *port)
{
	return ((struct tg_local *)port)->next_tid++;
}

void tg_session_open_port(struct tg_session *session)
{
	const struct tg_local_user user = { .data = session,
					    .queries_nodes = true,
					    .on_answer = take_answer };

	tg_keys_from_options(&session->keys);
	if (!tg_local_open(&session->port, &user))
		exit(tg_failure_status);
	tg_local_refresh(&session->port);
	session->has_port = true;
	session->host.transport = (struct tg_transport){ &session->port, send_mad, next_tid,
							 session->port.simulated };
}

void tg_session_start(struct tg_session *session, struct tg_host terms)
{
	terms.guid = session->port.state.gid.guid;
	session->host.keys = &session->keys;
	if (!tg_standalone_open(&session->host, terms))
		tg_die("out of memory");
	session->backend = tg_core_backend(session->host.core);
}

void tg_session_end(struct tg_session *session)
{
	tg_discovery_cancel(&session->job);
	tg_standalone_close(&session->host);
	if (session->has_port)
		tg_local_close(&session->port);
	tg_keys_clear(&session->keys);
}

void tg_session_work(struct tg_session *session)
{
	tg_core_take_wakeup(session->host.core);
	session->due = tg_worker_turn(session->host.core);
	if (tg_core_take_wakeup(session->host.core))
		session->due = 0;
}

void tg_session_wait(struct tg_session *session, tg_time span)
{
	span = tg_earlier(span, tg_since(session->due, tg_now()));
	span = session->job.pid ? tg_earlier(span, DISCOVERY_POLL) : span;
	for (int i = 0;
	     session->has_port && i < READS_AT_ONCE && tg_local_wait(&session->port, span); i++)
		span = 0;
	tg_session_work(session);
}

bool tg_session_is_idle(struct tg_session *session)
{
	return session->due > tg_now() && !tg_core_awaits_answers(session->host.core);
}

const char *tg_session_begin_discovery(struct tg_session *session)
{
	struct tg_discover_request request = { .port = session->port.smi_number,
					       .m_key = tg_keys_find(&session->keys, TG_M_KEY, 0) };

	g_strlcpy(request.ca, session->port.smi_ca, sizeof(request.ca));
	tg_standalone_begin_discovery(&session->host);
	return tg_discovery_start(&session->job, &request);
}

bool tg_session_has_discovered(struct tg_session *session, struct tg_subnet **subnet,
			       const char **failure)
{
	if (!tg_discovery_has_ended(&session->job, subnet, failure))
		return false;
	if (*subnet)
		tg_rename_nodes(*subnet);
	return true;
}
