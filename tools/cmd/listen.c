// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard listen: subscribes to link error traps and prints their Reports. */
#include <endian.h>
#include <errno.h>

#include "tools/cli/key.h"
#include "tools/cli/name-map.h"
#include "tools/cmd/commands.h"
#include "tools/exec/exec.h"
#include "tools/listen/printer.h"
#include "tools/cli/process.h"
#include "tools/listen/subscription.h"
#include "tools/print/notice.h"

#define RETRY_INTERVAL TG_SEC

struct listener {
	struct tg_local port;
	struct tg_subscription subscription;
	struct tg_printer printer;
	tg_time check_interval;
	bool closing;
	struct tg_port_spec from;
};

static struct {
	char **traps;
	char *lids, *guid, *from, *count, *check_interval;
	struct tg_given_key sa_key;
} given;

static const GOptionEntry options[] = {
	TG_VALUES("trap", 't', &given.traps, "Only these traps; may be repeated", "TRAP[,TRAP]"),
	TG_VALUE("lid", 'l', &given.lids, "Only from this LID or range", "A[-B]"),
	TG_VALUE("guid", 'g', &given.guid, "Only from this port GUID", "GUID"),
	TG_VALUE("from", 0, &given.from, "Only from these ports, such as leaf1 or leaf1/1-20",
		 "PORT"),
	TG_JSON_FLAG("Print JSON Lines"),
	TG_VALUE("count", 'c', &given.count, "Exit after N Reports", "N"),
	TG_VALUE("check-interval", 0, &given.check_interval,
		 "Renew the subscription this often (5s)", "TIME"),
	TG_KEY_OPTIONS("sa-key", 0, &given.sa_key, "Ask as a trusted client"),
	TG_MAP_OPTION,
	{ 0 },
};

static void read_filter(struct tg_filter *filter)
{
	for (char **list = given.traps; list && *list; list++)
		if (!tg_filter_add_traps(filter, *list))
			tg_bad_value(
				"--trap", *list,
				tg_text("%s, with commas between", tg_trap_list("or").str).str);
	if (given.lids && !tg_filter_set_lids(filter, given.lids))
		tg_bad_value("--lid", given.lids, "a LID from 1 to 49151, or FIRST-LAST");
	if (given.guid && !tg_filter_set_guid(filter, given.guid))
		tg_bad_value("--guid", given.guid, "up to 16 hexadecimal digits, not all 0");
}

static void read_options(struct listener *listener)
{
	const uint64_t sa_key = tg_key_option("--sa-key", &given.sa_key);

	listener->printer.wanted =
		tg_count_option("--count", given.count, 1, UINT64_MAX, UINT64_MAX);
	listener->check_interval = tg_time_option("--check-interval", given.check_interval,
						  10 * TG_MSEC, TG_NEVER, 5 * TG_SEC);
	listener->subscription.port = listener->printer.names.port = &listener->port;
	listener->subscription.sa_key = listener->printer.names.sa_key = sa_key;
	read_filter(&listener->subscription.filter);
	if (given.from) {
		listener->from = tg_numbered_port_option(given.from, "a Report");
		listener->printer.from = &listener->from;
	}
}

/* The filter is applied here too: the SA may hold other subscriptions of this port. */
static bool on_report(void *data, const union tg_packet *report, uint16_t from_lid)
{
	struct listener *listener = data;
	struct tg_notice notice;

	if (listener->closing || !listener->printer.wanted ||
	    be16toh(report->hdr.attr_id) != UMAD_ATTR_NOTICE ||
	    !tg_notice_parse(&notice, report->sa.data, TG_NOTICE_SIZE) ||
	    !tg_filter_matches(&listener->subscription.filter, &notice))
		return true;
	/* Unanswered, it is the SM's to send again. */
	if (tg_printer_is_full(&listener->printer))
		return false;
	if (!tg_repeats_check(&listener->subscription.repeats, from_lid, be64toh(report->hdr.tid),
			      &notice, tg_monotonic_now()))
		tg_printer_add(&listener->printer, &notice);
	return true;
}

static void after_wait(void *data)
{
	struct listener *listener = data;

	tg_printer_run(&listener->printer);
}

static bool goes_on(const struct listener *listener)
{
	return listener->printer.wanted && !listener->printer.error && !listener->port.broken &&
	       !tg_stop_requested();
}

/* A refusal is final only at the start: later it may be a node that is away for a while. */
static int serve(struct listener *listener)
{
	while (goes_on(listener)) {
		enum tg_sa_state state = tg_subscription_renew(&listener->subscription);
		tg_time pause = listener->check_interval;
		tg_time until, now;

		if (state == TG_SA_REFUSED && !listener->subscription.sm_lid)
			return EXIT_FAILURE;
		if (state != TG_SA_SUBSCRIBED && state != TG_SA_REFUSED)
			pause = tg_earlier(pause, RETRY_INTERVAL);
		until = tg_after(tg_monotonic_now(), pause);
		while (goes_on(listener) && (now = tg_monotonic_now()) < until)
			tg_local_wait(&listener->port, until - now);
	}
	return listener->port.broken ? EXIT_FAILURE : EXIT_SUCCESS;
}

static int finish_output(struct listener *listener)
{
	struct tg_printer *printer = &listener->printer;

	listener->closing = true;
	while (tg_printer_is_busy(printer))
		tg_local_wait(&listener->port, TG_NEVER);
	if (printer->error == EPIPE)
		return EXIT_SUCCESS;
	if (printer->error)
		return tg_fail("cannot write to standard output: %s", g_strerror(printer->error));
	if (printer->waiting.length)
		return tg_fail("%u Reports were not printed: nothing reads the output",
			       printer->waiting.length);
	return EXIT_SUCCESS;
}

static int run(struct listener *listener)
{
	const struct tg_local_user user = { on_report, after_wait, .data = listener };
	int served, printed;

	tg_catch_stop_signals();
	if (!tg_local_open(&listener->port, &user))
		return EXIT_FAILURE;
	served = serve(listener);
	tg_subscription_cancel(&listener->subscription);
	printed = finish_output(listener);
	tg_local_close(&listener->port);
	return served != EXIT_SUCCESS ? served : printed;
}

int tg_cmd_listen(char **argv)
{
	static struct listener listener;
	const struct tg_text summary =
		tg_text("Subscribe to traps %s, and print a line for each Report.",
			tg_trap_list("and").str);
	const struct tg_usage usage = { .summary = summary.str,
					.options = options,
					.groups = { &tg_local_options, &tg_exec_options } };
	g_autoptr(GError) error = NULL;
	int status;

	tg_parse_args(&usage, argv);
	read_options(&listener);
	if (!tg_map_load(&error))
		return tg_fail("%s", error->message);
	tg_exec_start();
	status = run(&listener);
	tg_exec_finish();
	return status;
}
