// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard listen: subscribes to the three traps and prints their Reports. */
#include <endian.h>
#include <errno.h>

#include "config/value.h"
#include "tools/cli/command.h"
#include "tools/listen/printer.h"
#include "tools/cli/process.h"
#include "tools/listen/subscription.h"

#define DEFAULT_CHECK_INTERVAL (5 * TG_SEC)
#define SHORTEST_CHECK_INTERVAL (10 * TG_MSEC)
#define RETRY_INTERVAL TG_SEC

struct listener {
	struct tg_local port;
	struct tg_subscription subscription;
	struct tg_repeats repeats;
	struct tg_printer printer;
	tg_time check_interval;
	uint64_t wanted; /* Reports still to print */
};

static struct {
	char **traps;
	char *lids, *guid, *count, *check_interval, *sa_key, *name_map;
	gboolean json;
	struct tg_exec_given exec;
} given;

static const GOptionEntry options[] = {
	{ "trap", 't', 0, G_OPTION_ARG_FILENAME_ARRAY, &given.traps,
	  "Only these of 129, 130 and 131; may be repeated", "N[,N]" },
	{ "lid", 'l', 0, G_OPTION_ARG_FILENAME, &given.lids, "Only from this LID or range",
	  "A[-B]" },
	{ "guid", 'g', 0, G_OPTION_ARG_FILENAME, &given.guid, "Only from this port GUID", "GUID" },
	{ "json", 'j', 0, G_OPTION_ARG_NONE, &given.json, "Print JSON Lines", NULL },
	{ "count", 'c', 0, G_OPTION_ARG_FILENAME, &given.count, "Exit after N Reports", "N" },
	{ "check-interval", 0, 0, G_OPTION_ARG_FILENAME, &given.check_interval,
	  "Renew the subscription this often (5s)", "TIME" },
	{ "sa-key", 0, 0, G_OPTION_ARG_FILENAME, &given.sa_key, "Ask as a trusted client", "KEY" },
	{ "node-name-map", 0, 0, G_OPTION_ARG_FILENAME, &given.name_map,
	  "Take node names from this file", "FILE" },
	TG_EXEC_OPTIONS(given.exec),
	G_OPTION_ENTRY_NULL,
};

static int read_filter(struct tg_filter *filter)
{
	for (char **list = given.traps; list && *list; list++)
		if (!tg_filter_add_traps(filter, *list))
			return tg_bad_value("--trap", *list,
					    "129, 130 or 131, with commas between");
	if (given.lids && !tg_filter_set_lids(filter, given.lids))
		return tg_bad_value("--lid", given.lids, "a LID from 1 to 49151, or FIRST-LAST");
	if (given.guid && !tg_filter_set_guid(filter, given.guid))
		return tg_bad_value("--guid", given.guid, "up to 16 hexadecimal digits, not all 0");
	return TG_EXIT_OK;
}

static int read_options(struct listener *listener)
{
	tg_time *interval = &listener->check_interval;

	listener->printer.format = given.json ? TG_FORMAT_JSON : TG_FORMAT_TEXT;
	if (given.count && !tg_parse_count(given.count, 1, UINT64_MAX, &listener->wanted))
		return tg_bad_value("--count", given.count, "a whole number from 1 up");
	if (given.check_interval && (!tg_parse_duration(given.check_interval, interval) ||
				     *interval < SHORTEST_CHECK_INTERVAL))
		return tg_bad_value("--check-interval", given.check_interval,
				    "a time of 10ms or more, such as 500ms or 5s");
	/* A key with a slip in it is still a secret, and stays out of the logs. */
	if (given.sa_key &&
	    !tg_parse_count(given.sa_key, 0, UINT64_MAX, &listener->subscription.sa_key))
		return tg_usage_error("--sa-key takes a 64-bit number, such as 0x1");
	return read_filter(&listener->subscription.filter);
}

/* The filter is applied here too: the SA may hold other subscriptions of this port. */
static bool on_report(void *data, const union tg_mad *report, uint16_t from_lid)
{
	struct listener *listener = data;
	struct tg_notice notice;

	if (!listener->wanted || be16toh(report->hdr.attr_id) != UMAD_ATTR_NOTICE ||
	    !tg_notice_parse(&notice, report->sa.data, TG_NOTICE_SIZE) ||
	    !tg_filter_matches(&listener->subscription.filter, &notice))
		return true;
	/* Unanswered, it is the SM's to send again. */
	if (tg_printer_is_full(&listener->printer))
		return false;
	if (!tg_repeats_check(&listener->repeats, from_lid, be64toh(report->hdr.tid), &notice,
			      tg_monotonic_now())) {
		tg_printer_add(&listener->printer, &notice);
		listener->wanted--;
	}
	return true;
}

static void after_wait(void *data)
{
	struct listener *listener = data;

	tg_printer_run(&listener->printer);
}

static bool goes_on(const struct listener *listener)
{
	return listener->wanted && !listener->printer.error && !listener->port.broken &&
	       !tg_stop_requested();
}

/* A refusal is final only at the start: later it may be a node that is away for a while. */
static int serve(struct listener *listener)
{
	while (goes_on(listener)) {
		enum tg_enrolment standing = tg_subscription_renew(&listener->subscription);
		tg_time pause = listener->check_interval;
		tg_time until, now;

		if (standing == TG_ENROLMENT_REFUSED && !listener->subscription.sm_lid)
			return TG_EXIT_FAILURE;
		if (standing != TG_ENROLMENT_SUBSCRIBED && standing != TG_ENROLMENT_REFUSED)
			pause = tg_earlier(pause, RETRY_INTERVAL);
		until = tg_after(tg_monotonic_now(), pause);
		while (goes_on(listener) && (now = tg_monotonic_now()) < until)
			tg_local_wait(&listener->port, until - now);
	}
	return listener->port.broken ? TG_EXIT_FAILURE : TG_EXIT_OK;
}

static int finish_output(struct listener *listener)
{
	struct tg_printer *printer = &listener->printer;
	unsigned int dropped;

	listener->wanted = 0;
	while (tg_printer_is_busy(printer))
		tg_local_wait(&listener->port, TG_NEVER);
	dropped = tg_printer_clear(printer);
	if (printer->error == EPIPE)
		return TG_EXIT_OK;
	if (printer->error)
		return tg_fail("cannot write to standard output: %s", g_strerror(printer->error));
	if (dropped)
		return tg_fail("%u Reports were not printed: nothing reads the output", dropped);
	return TG_EXIT_OK;
}

static int run(struct listener *listener)
{
	const struct tg_local_user user = { on_report, after_wait, listener, false };
	int served, printed;

	tg_catch_stop_signals();
	if (!tg_local_open(&listener->port, &user))
		return TG_EXIT_FAILURE;
	served = serve(listener);
	tg_subscription_cancel(&listener->subscription);
	printed = finish_output(listener);
	tg_local_close(&listener->port);
	return served != TG_EXIT_OK ? served : printed;
}

int tg_cmd_listen(int argc, char **argv)
{
	const struct tg_usage usage = {
		.summary = "Subscribe to traps 129, 130 and 131, and print a line for each Report.",
		.options = options,
		.shared_options = tg_local_options,
	};
	struct listener listener = {
		.subscription = { .port = &listener.port, .repeats = &listener.repeats },
		.check_interval = DEFAULT_CHECK_INTERVAL,
		.wanted = UINT64_MAX,
	};
	int status;

	tg_parse_args(&usage, &argc, &argv);
	status = read_options(&listener);
	if (status != TG_EXIT_OK)
		return status;
	listener.printer.names =
		tg_names_new(&listener.port, given.name_map, listener.subscription.sa_key);
	if (!listener.printer.names)
		return TG_EXIT_FAILURE;
	tg_repeats_init(&listener.repeats);
	status = tg_exec_new(&given.exec, &listener.printer.exec);
	if (status == TG_EXIT_OK)
		status = run(&listener);
	tg_exec_finish(listener.printer.exec);
	tg_repeats_destroy(&listener.repeats);
	tg_names_free(listener.printer.names);
	return status;
}
