// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard send: raises one of the three traps from the local node. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "config/value.h"
#include "tools/cli/command.h"
#include "tools/cli/process.h"
#include "tools/mad/sa.h"
#include "tools/print/writer.h"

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
	gboolean json;
} given;

static const GOptionEntry options[] = {
	{ "trap", 't', 0, G_OPTION_ARG_FILENAME, &given.trap, "129, 130 or 131 (129)", "N" },
	{ "port-number", 'n', 0, G_OPTION_ARG_FILENAME, &given.port_number,
	  "The port that the trap blames (the sending port)", "N" },
	{ "count", 'c', 0, G_OPTION_ARG_FILENAME, &given.count, "How many traps (1)", "N" },
	{ "rate", 'r', 0, G_OPTION_ARG_FILENAME, &given.rate,
	  "Traps a second (10); 0 for as fast as the SM takes them", "RATE" },
	{ "json", 'j', 0, G_OPTION_ARG_NONE, &given.json, "Print the result as JSON", NULL },
	G_OPTION_ENTRY_NULL,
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

static int read_options(struct sender *sender)
{
	if (given.trap && (!tg_parse_count(given.trap, 0, UINT16_MAX, &sender->trap) ||
			   !tg_is_link_trap(sender->trap)))
		return tg_bad_value("--trap", given.trap, "129, 130 or 131");
	if (given.port_number &&
	    !tg_parse_count(given.port_number, 0, UINT8_MAX, &sender->port_number))
		return tg_bad_value("--port-number", given.port_number, "a number from 0 to 255");
	if (given.count && !tg_parse_count(given.count, 1, INT64_MAX, &sender->count))
		return tg_bad_value("--count", given.count, "a whole number from 1 up");
	if (given.rate && !parse_rate(given.rate, &sender->gap))
		return tg_bad_value("--rate", given.rate, "0, or 0.001 to 1000000 traps a second");
	return TG_EXIT_OK;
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
			union tg_mad mad = tg_sa_get_node(sender->port.state.gid.guid, 0);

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
	bool is_switch = sender->node.type == TG_NODE_SWITCH;

	if (!given.port_number && is_switch)
		return tg_usage_error("this node is a switch: choose a port with --port-number");
	if (!given.port_number)
		sender->port_number = sender->port.number;
	if (sender->port_number > sender->node.ports || (!sender->port_number && !is_switch))
		return tg_fail("this node has no port %" PRIu64 "; its last is %u",
			       sender->port_number, sender->node.ports);
	return TG_EXIT_OK;
}

static bool send_one(struct sender *sender)
{
	const struct tg_notice notice = {
		.type = TG_NOTICE_URGENT,
		.producer = sender->node.type,
		.trap = sender->trap,
		.issuer_lid = sender->port.state.lid,
		.lid = sender->port.state.lid,
		.port = sender->port_number,
	};
	union tg_mad mad =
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
	return sender->sent == sender->count ? TG_EXIT_OK : TG_EXIT_FAILURE;
}

static void print_result(const struct sender *sender)
{
	const struct tg_local_state *state = &sender->port.state;
	json_t *record = json_object();
	g_autofree char *line = NULL;

	json_object_set_new(record, "sent", json_integer((json_int_t)sender->sent));
	json_object_set_new(record, "trap", json_integer((json_int_t)sender->trap));
	json_object_set_new(record, "description", tg_json_text(tg_trap_name(sender->trap)));
	json_object_set_new(record, "lid", json_integer(state->lid));
	json_object_set_new(record, "port", json_integer((json_int_t)sender->port_number));
	json_object_set_new(record, "guid", tg_json_guid(state->gid.guid));
	line = tg_format_record(given.json ? TG_FORMAT_JSON : TG_FORMAT_TEXT,
				"sent {sent} of trap {trap} ({description}) from {guid} "
				"lid {lid} port {port}",
				record);
	fputs(line, stdout);
	json_decref(record);
}

static int run(struct sender *sender)
{
	int status;

	if (!ask_sm(sender))
		return tg_fail("no SM answers on %s port %d; nothing was sent", sender->port.ca,
			       sender->port.number);
	status = choose_port(sender);
	if (status != TG_EXIT_OK)
		return status;
	status = send_all(sender);
	print_result(sender);
	return status;
}

int tg_cmd_send(int argc, char **argv)
{
	const struct tg_usage usage = {
		.summary =
			"Raise trap 129, 130 or 131 from the local node.\n"
			"The SM takes it as real: it routes around the port at the 11th trap in a\n"
			"row, and with babbling_port_policy it DISABLES THE LINK at the 251st.",
		.options = options,
		.shared_options = tg_local_options,
	};
	struct sender sender = { .trap = TG_TRAP_FIRST, .count = 1, .gap = TG_SEC / DEFAULT_RATE };
	int status;

	tg_parse_args(&usage, &argc, &argv);
	status = read_options(&sender);
	if (status != TG_EXIT_OK)
		return status;
	tg_catch_stop_signals();
	if (!tg_local_open(&sender.port, &(struct tg_local_user){ .sends_traps = true }))
		return TG_EXIT_FAILURE;
	status = run(&sender);
	tg_local_close(&sender.port);
	return status;
}
