// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/commands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sim/strict/clients.h"
#include "sim/strict/ibsim.h"
#include "sim/strict/links.h"
#include "sim/strict/portinfo.h"
#include "sim/strict/relay.h"
#include "sim/strict/traps.h"
#include "sim/strict/registers.h"

static gint64 milliseconds(const struct tg_operands *with)
{
	return with->number * G_TIME_SPAN_MILLISECOND;
}

/* A command that names no port is for all of the node's. */
static bool is_meant(const struct tg_operands *with, const struct tg_sim_port *port)
{
	return !with->port || port == with->port;
}

static const char *do_link(const struct tg_operands *with)
{
	if (!with->port->number || !with->peer->number)
		return "port 0 takes no cable";
	if (with->port == with->peer)
		return "a cable needs two ports";
	if (with->port->peer || with->peer->peer)
		return "one of the ports has a cable";
	tg_link_plug(with->port, with->peer, with->now);
	return NULL;
}

static const char *do_unlink(const struct tg_operands *with)
{
	if (with->port && !with->port->peer)
		return "the port has no cable";
	tg_for_each_port (port, with->node)
		if (is_meant(with, port) && port->peer)
			tg_link_unplug(port, with->quiet, with->now);
	return NULL;
}

static bool can_relink(const struct tg_sim_port *port)
{
	return !port->peer && port->last_peer && !port->last_peer->peer;
}

static const char *do_relink(const struct tg_operands *with)
{
	if (with->port && !can_relink(with->port))
		return "the port has had no cable, or one of its ends is taken";
	tg_for_each_port (port, with->node)
		if (is_meant(with, port) && can_relink(port))
			tg_link_plug(port, port->last_peer, with->now);
	return NULL;
}

/* For a command of ibsim's that changes a node's LIDs. */
static const char *do_baselid(const struct tg_operands *with)
{
	fputs(tg_ibsim_console("%s", with->line), stdout);
	tg_dump_read_lids(with->node);
	return NULL;
}

static const char *do_clear(const struct tg_operands *with)
{
	if (!with->port || with->port->peer)
		do_unlink(with);
	return do_baselid(with);
}

static const char *do_power_off(const struct tg_operands *with)
{
	tg_power_off(with->node, with->now);
	tg_delays_release(with->now);
	return NULL;
}

static const char *do_power_on(const struct tg_operands *with)
{
	tg_power_on(with->node, with->now);
	return NULL;
}

static const char *do_power_cycle(const struct tg_operands *with)
{
	do_power_off(with);
	return do_power_on(with);
}

static const char *do_training_time(const struct tg_operands *with)
{
	tg_links_set_training_time(milliseconds(with));
	return NULL;
}

static const char *do_delay(const struct tg_operands *with)
{
	for (GList *link = tg_nodes(); link; link = link->next)
		if (!with->node || link->data == with->node)
			((struct tg_sim_node *)link->data)->delay = milliseconds(with);
	return NULL;
}

static const char *do_silence(const struct tg_operands *with)
{
	with->node->silent = with->on;
	return NULL;
}

static const char *do_narrow(const struct tg_operands *with)
{
	with->port->narrow = with->on;
	return NULL;
}

static const char *do_extended_counters(const struct tg_operands *with)
{
	with->node->extended_counters = with->on;
	return NULL;
}

static const char *do_fec_mode(const struct tg_operands *with)
{
	with->port->fec_mode = with->number;
	return NULL;
}

static const char *do_symbol_errors(const struct tg_operands *with)
{
	with->port->held.symbol_errors += with->number;
	return NULL;
}

static const char *do_fec_errors(const struct tg_operands *with)
{
	with->port->held.fec_errors += MIN(with->number, UINT32_MAX - with->port->held.fec_errors);
	return NULL;
}

static const char *do_registers(const struct tg_operands *with)
{
	with->node->has_registers = with->on;
	return NULL;
}

static const char *do_vs_key(const struct tg_operands *with)
{
	with->node->vs_key = with->number;
	return NULL;
}

static const char *do_figures(const struct tg_operands *with)
{
	return tg_registers_set(with->port, strstr(with->line, "\"[") +
						    strcspn(strstr(with->line, "\"["), "]") + 1);
}

static const char *do_vendor_mads(const struct tg_operands *with)
{
	printf("requests=%u writes=%u\n", with->node->vendor_requests, with->node->vendor_writes);
	return NULL;
}

static const char *do_resend_traps(const struct tg_operands *with)
{
	tg_traps_set_interval(milliseconds(with));
	return NULL;
}

static const char *do_zero_slid(const struct tg_operands *with)
{
	tg_relay_set_zero_slid(with->on);
	return NULL;
}

static const char *do_port_state(const struct tg_operands *with)
{
	static const char *const states[] = {
		[TG_DOWN] = "Down", [TG_INIT] = "Init", [TG_ARMED] = "Armed", [TG_ACTIVE] = "Active"
	};
	static const char *const physical_states[] = {
		[TG_POLLING] = "Polling", [TG_DISABLED] = "Disabled", [TG_LINK_UP] = "LinkUp"
	};
	const struct tg_sim_port *port = with->port, *end = tg_end_port(with->port);

	printf("state=%s physical=%s training=%d restarts=%u link_downed=%u lid=%u sm_lid=%u "
	       "key_violations=%u unrepressed=%u\n",
	       states[port->state], physical_states[tg_physical_state(port)],
	       port->training_since != 0, port->restarts, port->held.link_downed, end->lid,
	       end->sm_lid, end->held.key_violations, tg_traps_waiting(port->node));
	return NULL;
}

static const char *do_port_sets(const struct tg_operands *with)
{
	tg_portinfo_print_log(with->port);
	return NULL;
}

/* ibsim knows all clients by our ID. */
static const char *do_attached(const struct tg_operands *with)
{
	const struct tg_sim_client *client;

	(void)with;
	for (unsigned int slot = 0; slot < TG_SLOTS; slot++)
		if ((client = tg_client(slot)))
			printf("Client %u: pid %u connected at \"%s\", lid %u%s\n", slot,
			       client->id, client->port->node->name, client->port->lid,
			       client->is_sm ? " SM" : "");
	return NULL;
}

static const char *do_evict(const struct tg_operands *with)
{
	if (!tg_client(with->number))
		return "there is no such client";
	tg_client_evict(tg_client(with->number));
	return NULL;
}

static const char *do_quit(const struct tg_operands *with)
{
	(void)with;
	tg_child_stop();
	exit(EXIT_SUCCESS);
}

static const char *do_help(const struct tg_operands *with);

static const struct tg_console_command commands[] = {
	{ "Link", "\"node\"[port] \"node\"[port]", TG_NODE | TG_PORT | TG_PEER, 0, do_link },
	{ "Unlink", "\"node\"{[port]} {quiet}", TG_NODE, TG_PORT | TG_QUIET, do_unlink },
	{ "ReLink", "\"node\"{[port]}", TG_NODE, TG_PORT, do_relink },
	{ "Clear", "\"node\"{[port]}", TG_NODE, TG_PORT, do_clear },
	{ "Baselid", "\"node\"[port] LID {LMC}", TG_NODE | TG_PORT | TG_NUMBER, TG_REST,
	  do_baselid },
	{ "PowerOff", "\"node\"", TG_NODE, 0, do_power_off },
	{ "PowerOn", "\"node\"", TG_NODE, 0, do_power_on },
	{ "PowerCycle", "\"node\"", TG_NODE, 0, do_power_cycle },
	{ "TrainingTime", "MS", TG_NUMBER, 0, do_training_time },
	{ "Delay", "{\"node\"} MS", TG_NUMBER, TG_NODE, do_delay },
	{ "Silence", "\"node\" on|off", TG_NODE | TG_ON_OFF, 0, do_silence },
	{ "Narrow", "\"node\"[port] on|off", TG_NODE | TG_PORT | TG_ON_OFF, 0, do_narrow },
	{ "ExtendedCounters", "\"node\" on|off", TG_NODE | TG_ON_OFF, 0, do_extended_counters },
	{ "FecMode", "\"node\"[port] MODE", TG_NODE | TG_PORT | TG_NUMBER, 0, do_fec_mode },
	{ "SymbolErrors", "\"node\"[port] MORE", TG_NODE | TG_PORT | TG_NUMBER, 0,
	  do_symbol_errors },
	{ "FecErrors", "\"node\"[port] MORE", TG_NODE | TG_PORT | TG_NUMBER, 0, do_fec_errors },
	{ "Registers", "\"node\" on|off", TG_NODE | TG_ON_OFF, 0, do_registers },
	{ "VsKey", "\"node\" KEY", TG_NODE | TG_NUMBER, TG_WIDE, do_vs_key },
	{ "Figures", "\"node\"[port] KEY=VALUE...", TG_NODE | TG_PORT | TG_REST, 0, do_figures },
	{ "VendorMads", "\"node\"", TG_NODE, 0, do_vendor_mads },
	{ "ResendTraps", "MS", TG_NUMBER, 0, do_resend_traps },
	{ "ZeroSlid", "on|off", TG_ON_OFF, 0, do_zero_slid },
	{ "PortState", "\"node\"[port]", TG_NODE | TG_PORT, 0, do_port_state },
	{ "PortSets", "\"node\"[port]", TG_NODE | TG_PORT, 0, do_port_sets },
	{ "Attached", "", 0, 0, do_attached },
	{ "X", "CLIENT", TG_NUMBER, 0, do_evict },
	{ "Help", "", 0, 0, do_help },
	{ "Quit", "", 0, 0, do_quit },
};

static const char *do_help(const struct tg_operands *with)
{
	printf("%sIn strict mode, where {} is optional:\n", tg_ibsim_console("%s", with->line));
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		printf("\t%s %s\n", commands[i].name, commands[i].usage);
	return NULL;
}

const struct tg_console_command *tg_console_command(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		if (!g_ascii_strcasecmp(name, commands[i].name))
			return &commands[i];
	return NULL;
}
