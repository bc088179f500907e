// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard send: raises a link error trap from the local node. */
#include <errno.h>
#include <infiniband/mad.h>
#include <inttypes.h>
#include <string.h>

#include "tools/cmd/commands.h"
#include "tools/cli/process.h"
#include "tools/mad/open.h"
#include "tools/mad/sa.h"
#include "tools/print/notice.h"

#define DEFAULT_RATE 10
#define LOWEST_RATE 0.001
#define HIGHEST_RATE 1000000
/* Traps between two answers of the SM. Far more overrun VL15 on hardware, and deadlock ibsim. */
#define WINDOW 32
#define ASK_TRIES 5
#define ASK_PAUSE (200 * TG_MSEC)

struct sender {
	struct tg_local port;
	struct tg_node_record node;
	uint64_t trap, port_number, count, sent;
	tg_time gap;
};

static struct {
	char *trap, *port_number, *count, *rate;
} given;

static const GOptionEntry options[] = {
	TG_VALUE("trap", 't', &given.trap, "Which trap (" G_STRINGIFY(TG_TRAP_FIRST) ")", "TRAP"),
	TG_VALUE("port-number", 'n', &given.port_number,
		 "The port that the trap blames (the sending port)", "N"),
	TG_VALUE("count", 'c', &given.count, "How many traps (1)", "N"),
	TG_VALUE("rate", 'r', &given.rate,
		 "Traps a second (10); 0 for as fast as the SM takes them", "RATE"),
	TG_JSON_FLAG("Print the result as JSON"),
	{ 0 },
};

static bool parse_rate(const char *text, tg_time *gap)
{
	g_autofree char *word = g_strstrip(g_strdup(text));
	char *end;
	double rate = g_ascii_strtod(word, &end);

	if (end == word || (*end && strcmp(end, "/s") != 0) ||
	    !(rate == 0 || (rate >= LOWEST_RATE && rate <= HIGHEST_RATE)))
		return false;
	*gap = rate == 0 ? 0 : (tg_time)((double)TG_SEC / rate);
	return true;
}

static void read_options(struct sender *sender)
{
	if (given.trap && (!tg_parse_count(given.trap, 0, UINT16_MAX, &sender->trap) ||
			   !tg_is_link_trap(sender->trap)))
		tg_bad_value("--trap", given.trap, tg_trap_list("or").str);
	sender->port_number = tg_count_option("--port-number", given.port_number, 0, UINT8_MAX, 0);
	sender->count = tg_count_option("--count", given.count, 1, INT64_MAX, 1);
	if (given.rate && !parse_rate(given.rate, &sender->gap))
		tg_bad_value("--rate", given.rate, "0, or 0.001 to 1000000 traps a second");
}

static void wait_until(struct sender *sender, tg_time until)
{
	tg_time now;

	while (!tg_stop_requested() && (now = tg_monotonic_now()) < until)
		tg_local_wait(&sender->port, until - now);
}

/* Asks who we are. The answer also shows that the SM has read what was sent before. */
static bool ask_sm(struct sender *sender)
{
	for (int try = 0; try < ASK_TRIES && !tg_stop_requested(); try++) {
		if (tg_local_refresh(&sender->port)) {
			union tg_packet mad = tg_sa_get_node(sender->port.state.gid.guid, 0);

			if (tg_local_call(&sender->port, &mad) &&
			    tg_sa_parse_node(&sender->node, &mad))
				return true;
		}
		wait_until(sender, tg_after(tg_monotonic_now(), ASK_PAUSE));
	}
	return false;
}

static int choose_port(struct sender *sender)
{
	bool is_switch = sender->node.type == IB_NODE_SWITCH;

	if (!given.port_number && is_switch) {
		tg_local_close(&sender->port);
		tg_usage_error("this node is a switch: choose a port with --port-number");
	}
	if (!given.port_number)
		sender->port_number = sender->port.number;
	if (sender->port_number > sender->node.ports || (!sender->port_number && !is_switch))
		return tg_fail("this node has no port %" PRIu64 "; its last is %u",
			       sender->port_number, sender->node.ports);
	return EXIT_SUCCESS;
}

static struct tg_notice notice_of(const struct sender *sender)
{
	return (struct tg_notice){
		.issuer_gid = sender->port.state.gid,
		.type = TG_NOTICE_URGENT,
		.producer = sender->node.type,
		.trap = sender->trap,
		.issuer_lid = sender->port.state.lid,
		.lid = sender->port.state.lid,
		.port = sender->port_number,
	};
}

static bool send_one(struct sender *sender)
{
	const struct tg_notice notice = notice_of(sender);
	union tg_packet mad =
		tg_mad_new(UMAD_CLASS_SUBN_LID_ROUTED, UMAD_METHOD_TRAP, UMAD_ATTR_NOTICE);
	uint8_t wire[TG_NOTICE_SIZE];

	tg_notice_build(wire, &notice);
	memcpy(mad.smp.data, wire, TG_NOTICE_SMP_SIZE);
	return tg_local_post(&sender->port, &mad);
}

static int send_all(struct sender *sender)
{
	tg_time due = tg_monotonic_now();

	while (sender->sent < sender->count) {
		wait_until(sender, due);
		if (tg_stop_requested())
			return tg_fail("interrupted");
		if (!send_one(sender))
			return tg_fail("cannot send a trap: %s", g_strerror(errno));
		sender->sent++;
		if ((sender->sent % WINDOW == 0 || sender->sent == sender->count) &&
		    !ask_sm(sender) && !tg_stop_requested()) {
			tg_note("the SM no longer answers; it may have disabled this node's link");
			break;
		}
		/* Short delays are made up for; a long one does not turn into a burst. */
		due = tg_later(tg_after(due, sender->gap),
			       tg_since(tg_monotonic_now(), 100 * TG_MSEC));
	}
	return sender->sent == sender->count ? EXIT_SUCCESS : EXIT_FAILURE;
}

static void print_result(const struct sender *sender)
{
	const struct tg_notice notice = notice_of(sender);

	if (tg_json_wanted)
		tg_print_json(tg_notice_json(json_pack("{s:I}", "sent", (json_int_t)sender->sent),
					     &notice));
	else
		tg_print("sent %" PRIu64 " of %s", sender->sent,
			 tg_notice_text(&notice, false, NULL).str);
}

static int run(struct sender *sender)
{
	int status;

	if (!ask_sm(sender))
		return tg_fail("no SM answers on %s port %d; nothing was sent", sender->port.ca,
			       sender->port.number);
	status = choose_port(sender);
	if (status != EXIT_SUCCESS)
		return status;
	status = send_all(sender);
	print_result(sender);
	return status;
}

int tg_cmd_send(char **argv)
{
	g_autofree char *summary = g_strdup_printf(
		"Raise trap %s from the local node.\n"
		"The SM takes it as real: it routes around the port at the 11th trap in a\n"
		"row, and with babbling_port_policy it DISABLES THE LINK at the 251st.",
		tg_trap_list("or").str);
	const struct tg_usage usage = { .summary = summary,
					.options = options,
					.groups = { &tg_local_options } };
	struct sender sender = { .trap = TG_TRAP_FIRST, .gap = TG_SEC / DEFAULT_RATE };
	int status;

	tg_parse_args(&usage, argv);
	read_options(&sender);
	tg_catch_stop_signals();
	if (!tg_local_open(&sender.port, &(struct tg_local_user){ .sends_traps = true }))
		return EXIT_FAILURE;
	status = run(&sender);
	tg_local_close(&sender.port);
	return status;
}
