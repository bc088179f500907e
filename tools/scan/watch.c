// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/scan/watch.h"

#include <endian.h>

#include "service/clock.h"
#include "tools/cli/process.h"
#include "tools/listen/subscription.h"

#define USUAL_PERIOD TG_MINUTE /* of discoveries, if counters are not polled */
#define LEAST_REST (250 * TG_MSEC)
#define REST_FACTOR \
	2 /* times the length of the last discovery, so that no storm keeps one running */
#define RETRY_GAP (5 * TG_SEC)
#define RENEWAL_GAP (30 * TG_SEC)

/* Static, since the port's callbacks get the session. */
static struct {
	struct tg_session *session;
	tg_time discover_at; /* at the latest */
	tg_time rest_until;
	enum {
		REPORTS_UNTRIED,
		REPORTS_TAKEN,
		REPORTS_REFUSED
	} reports;
	struct tg_subscription subscription;
	tg_time renew_at;
	bool keys_failed;
} watch;

static tg_time period(void)
{
	struct tg_options options;

	tg_core_options(watch.session->host.core, &options);
	return options.poll_interval ?: USUAL_PERIOD;
}

static void end_discovery(struct tg_subnet *subnet, const char *failure)
{
	struct tg_standalone *host = &watch.session->host;
	const tg_time now = tg_now();

	watch.rest_until =
		now + tg_later(LEAST_REST, REST_FACTOR * tg_since(now, host->discovery_begun));
	watch.discover_at =
		host->discovery_begun + (failure ? tg_earlier(period(), RETRY_GAP) : period());
	/* A link that has changed is seldom done: the SM has yet to bring it up, which raises no
	 * trap. */
	if (failure)
		tg_standalone_fail_discovery(host, failure);
	else if (tg_standalone_end_discovery(host, subnet))
		watch.discover_at = tg_earlier(watch.discover_at, now + TG_SEC);
	tg_session_work(watch.session);
}

/* The SM may change its keys at any time. */
static void reload_keys(void)
{
	g_autoptr(GError) error = NULL;

	if (!tg_keys_load(&watch.session->keys, &error) && !watch.keys_failed)
		tg_core_say(watch.session->host.core, TG_EVENT_ERROR, "%s", error->message);
	watch.keys_failed = error;
}

/* Returns when to look again. */
static tg_time follow_discoveries(void)
{
	struct tg_session *session = watch.session;
	const tg_time due =
		tg_later(watch.rest_until, session->host.discovery_wanted ? 0 : watch.discover_at);
	struct tg_subnet *subnet = NULL;
	const char *failure;

	if (session->job.pid) {
		if (tg_session_has_discovered(session, &subnet, &failure))
			end_discovery(subnet, failure);
		return TG_NEVER;
	}
	if (tg_now() < due)
		return due;
	reload_keys();
	failure = tg_session_begin_discovery(session);
	if (failure)
		end_discovery(NULL, failure);
	return TG_NEVER;
}

/* It is only a reason to look, so nothing in it has to be believed. */
static bool take_report(G_GNUC_UNUSED void *session, const union tg_packet *report,
			G_GNUC_UNUSED uint16_t from_lid)
{
	struct tg_standalone *host = &watch.session->host;
	const struct tg_subnet_port *sender;
	uint16_t lid;

	if (be16toh(report->hdr.attr_id) != UMAD_ATTR_NOTICE ||
	    !tg_notice_is_link_change(report->sa.data, &lid))
		return true;
	sender = tg_standalone_find_lid(host, lid);
	if (sender)
		tg_core_trap_128(host->core, sender->guid);
	host->discovery_wanted = true;
	return true;
}

static void work_meanwhile(void *session)
{
	tg_session_work(session);
}

/* On ibsim a listener poses as an SM, which it must not do at the SM's own port. */
static void take_reports(struct tg_local *port)
{
	if (!tg_local_refresh(port) || (port->simulated && port->state.lid == port->state.sm_lid))
		return;
	port->user.on_report = take_report;
	watch.reports = tg_local_listen(port) ? REPORTS_TAKEN : REPORTS_REFUSED;
	if (watch.reports == REPORTS_REFUSED)
		tg_note("going on without trap 128");
}

/* Also reads the port's P_Keys again. The core goes on while the SA is waited for. */
static void renew(struct tg_local *port)
{
	port->user.after_wait = work_meanwhile;
	if (watch.reports == REPORTS_UNTRIED)
		take_reports(port);
	if (watch.reports == REPORTS_TAKEN)
		tg_subscription_renew(&watch.subscription);
	else
		tg_local_refresh(port);
	port->user.after_wait = NULL;
	watch.renew_at = tg_now() + tg_clamp(period(), TG_SEC, RENEWAL_GAP);
}

void tg_watch_run(struct tg_session *session)
{
	watch.session = session;
	watch.subscription = (struct tg_subscription){ &session->port, .filter.links = true };
	while (!tg_stop_requested() && !session->port.broken) {
		const tg_time next = follow_discoveries();

		if (watch.renew_at <= tg_now() && !session->job.pid)
			renew(&session->port);
		tg_session_wait(session, tg_since(next, tg_now()));
	}
	tg_discovery_cancel(&session->job);
	tg_subscription_cancel(&watch.subscription);
}
