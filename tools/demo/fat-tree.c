// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The demo without a FILE: a single trap, a babbling uplink and a flapping one, on a fat tree. */
#include <time.h>

#include "tools/demo/trial.h"

#define LEAVES 24
#define HOSTS_OF(leaf) ((leaf) > 2 ? 24 : 2)
#define SPINES 2
#define FLOOD 2000
#define FIRST_BURST 20
#define NOISY_AT 11
#define FLAPS 5
/* The single trap, and the ten that a port may send before it is noisy. */
#define EXPECTED_REPORTS 11
#define FIRST_HOST_GUID 0x100000
#define FIRST_SWITCH_GUID 0x200000

static struct tg_sim_node *leaves[LEAVES + 1];
static const struct tg_sim_port *babbling, *flapping;
static unsigned int reports_shown;

static struct tg_sim_node *add_node(const char *name, unsigned int ports)
{
	static unsigned int hosts, switches;
	struct tg_sim_node *node = tg_sim_add_node(ports > 1 ? TG_SIM_SWITCH : TG_SIM_HOST, ports);

	node->name = g_strdup(name);
	node->guid = ports > 1 ? FIRST_SWITCH_GUID + switches++ : FIRST_HOST_GUID + 2 * hosts++;
	return node;
}

static void add_cable(struct tg_sim_port *port, struct tg_sim_port *peer)
{
	port->peer = peer;
	peer->peer = port;
}

/* A leaf's uplinks come after its hosts. */
static void add_leaf(unsigned int leaf)
{
	static const char *const names[][2] = { { "manager", "monitor" }, { "node1", "node2" } };
	const unsigned int hosts = HOSTS_OF(leaf);

	leaves[leaf] = add_node(tg_text("leaf%u", leaf).str, hosts + SPINES);
	for (unsigned int host = 1; host <= hosts; host++) {
		const struct tg_text name = leaf > 2 ? tg_text("node%u-%u", leaf, host) :
						       tg_text("%s", names[leaf - 1][host - 1]);

		add_cable(&leaves[leaf]->ports[host], &add_node(name.str, 1)->ports[1]);
	}
}

static void build(void)
{
	tg_sim.speed = "4xSDR";
	for (unsigned int leaf = 1; leaf <= LEAVES; leaf++)
		add_leaf(leaf);
	for (unsigned int spine = 1; spine <= SPINES; spine++) {
		struct tg_sim_port *down = add_node(tg_text("spine%u", spine).str, LEAVES)->ports;

		for (unsigned int leaf = 1; leaf <= LEAVES; leaf++)
			add_cable(&down[leaf], &leaves[leaf]->ports[HOSTS_OF(leaf) + spine]);
	}
	tg_sim.sm = leaves[1]->ports[1].peer;
	tg_sim.listener = leaves[1]->ports[2].peer;
	babbling = &leaves[2]->ports[4];
	/* Only uplinks to spine2 fail, so that any two leaves still share a spine. */
	flapping = &leaves[3]->ports[HOSTS_OF(3) + 2];
}

/* Counts the routes between hosts over the babbling link. Leaves reach spine2 by port 4 or 26. */
static unsigned int count_routes(void)
{
	g_autoptr(GPtrArray) lines = NULL;
	unsigned int routes = 0;
	bool at_leaf2 = false;

	tg_child_run(TG_CHILD_QUERY, tg_sim.sm, "dump_fts");
	lines = tg_grep("query.out", "^Unicast| 0(04|26) : .Channel Adapter");
	for (unsigned int i = 0; i < lines->len; i++) {
		const char *line = lines->pdata[i];

		if (g_str_has_prefix(line, "Unicast"))
			at_leaf2 = strstr(line, "(leaf2)");
		else if (at_leaf2 || g_regex_match_simple("'node[12]'", line, 0, 0))
			routes += strstr(line, " 026 ") ? HOSTS_OF(3) : HOSTS_OF(2);
	}
	return routes;
}

/* When `text` was first logged once so many babbling traps had been; or 0. */
static tg_time logged_at(const char *text, int traps)
{
	g_autoptr(GPtrArray) lines = tg_grep("opensm.log", tg_text("num:130|%s", text).str);
	struct tm date;

	localtime_r(&(time_t){ time(NULL) }, &date);
	for (unsigned int i = 0; i < lines->len; i++) {
		const char *microseconds = strptime(lines->pdata[i], "%b %d %T", &date);

		traps -= strstr(lines->pdata[i], "num:130") != NULL;
		if (traps <= 0 && microseconds && strstr(microseconds, text))
			return mktime(&date) * TG_SEC + strtol(microseconds, NULL, 10) * TG_USEC;
	}
	return 0;
}

/* Stock has only begun to send its tables when it logs them as configured. */
static tg_time time_rerouting(void)
{
	struct tg_record record;

	if (tg_trial.with_plugin) {
		tg_await("the detours", (record = tg_trial_record(babbling)).end.routed_around);
		return tg_since(record.left.time + TG_MSEC - 1, logged_at("trapguard: noisy", 0));
	}
	tg_await("the sweep",
		 logged_at("tables configured", NOISY_AT) && logged_at("SUBNET UP", NOISY_AT));
	return logged_at("tables configured", NOISY_AT) - logged_at("num:130", NOISY_AT);
}

static void show_reports(void)
{
	g_autoptr(GPtrArray) lines = tg_grep("listen.out", TG_REPORT_LINE);

	for (; reports_shown < lines->len; reports_shown++)
		printf("  %s\n", (char *)lines->pdata[reports_shown]);
}

/* ibsim logs each TrapRepress; those to other LIDs answer other traps. */
static unsigned int count_represses(void)
{
	return tg_grep_count("ibsim.out",
			     tg_text("lid %u got trap repress", tg_trial_sent("lid")).str);
}

/* OpenSM disables the end that is nearer to it. */
static void await_disable(void)
{
	tg_await("OpenSM to take every trap", count_represses() > FLOOD);
	tg_await("the link to be disabled", tg_trial_port_is(babbling->peer, "Disabled"));
	tg_await("the Reports", !tg_trial.with_plugin || reports_shown >= EXPECTED_REPORTS);
	tg_await("the plugin's verdict", !tg_trial.with_plugin || tg_logged("trapguard: disabled"));
}

static void record_reports(void)
{
	unsigned int single;

	tg_child_stop(TG_CHILD_LISTEN);
	show_reports();
	if (!reports_shown)
		puts("  (none)");
	single = tg_grep_count("listen.out", "^[^ ]+ +trap 129 ");
	tg_result("Traps answered", count_represses());
	tg_result("Reports of the port that failed once", single);
	tg_result("Reports of the babbling port", reports_shown - single);
}

static void babble(void)
{
	const unsigned long log_size = tg_trial_log_size();
	const unsigned int routes = count_routes();
	unsigned int routes_left, milliseconds;

	tg_child_run(TG_CHILD_SEND, babbling, tg_text(TG_SEND_TRAPS, 129, 1, 1).str);
	tg_child_run(TG_CHILD_SEND, babbling, tg_text(TG_SEND_TRAPS, 130, 4, FIRST_BURST).str);
	milliseconds = (time_rerouting() + TG_MSEC - 1) / TG_MSEC;
	routes_left = count_routes();
	tg_child_run(TG_CHILD_SEND, babbling,
		     tg_text(TG_SEND_TRAPS, 130, 4, FLOOD - FIRST_BURST).str);
	await_disable();
	record_reports();
	tg_result("Routes over that link at first", routes);
	tg_result("Routes over it once it is noisy", routes_left);
	tg_result("Milliseconds to reroute, from trap " G_STRINGIFY(NOISY_AT), milliseconds);
	tg_result_text("The babbling link", "Disabled");
	tg_result("Bytes added to opensm.log", tg_trial_log_size() - log_size);
}

static void play(void)
{
	unsigned int sweeps;
	bool damped = false;

	reports_shown = 0;
	tg_trial_start();
	tg_console("PerformanceSet", babbling, "PortCounters.SymbolErrorCounter=4211");
	tg_console("PerformanceSet", babbling, "PortCounters.ExcessiveBufferOverrunErrors=15");
	puts("Reports arriving at the subscriber:");
	babble();
	sweeps = tg_logged(TG_SWEEP_LINE);
	for (int i = 0; i < FLAPS; i++)
		damped |= tg_trial_flap(flapping);
	tg_result("Sweeps for " G_STRINGIFY(FLAPS) " flaps of a link",
		  tg_logged(TG_SWEEP_LINE) - sweeps);
	tg_await_optional(!damped || tg_trial_is_damped(flapping));
}

static void show_plugin_log(void)
{
	g_autoptr(GPtrArray) lines = tg_grep("opensm.log", "trapguard: (noisy|disabled|flapping)");

	puts("What the plugin wrote to opensm.log:");
	for (unsigned int i = 0; i < lines->len; i++)
		printf("  %s\n", strstr(lines->pdata[i], "trapguard: "));
}

/* Only a scan fails for what it has found. */
static void show_command(const char *arguments)
{
	g_autofree char *output = NULL;

	tg_child_run(TG_CHILD_QUERY, tg_sim.sm,
		     tg_text("sh -c '" TG_TRAPGUARD "--socket " TG_TRIAL_SOCKET " %s%s'", arguments,
			     g_str_has_prefix(arguments, "scan") ? " --quiet; [ $? = 1 ]" : "")
			     .str);
	g_file_get_contents("query.out", &output, NULL, NULL);
	printf("\n$ trapguard %s\n%s", arguments, output ?: "");
}

/* The short down_after comes only now, or a slow flap could count as an outage. */
static void kill_cable(const struct tg_sim_port *port)
{
	const unsigned int sweeps = tg_logged(TG_SWEEP_LINE);
	FILE *conf = fopen("opensm.conf", "ae");

	if (!conf || fputs(TG_TRIAL_OPTIONS " trapguard.down_after=100ms\n", conf) < 0 ||
	    fclose(conf))
		tg_die("cannot write to the scratch folder");
	tg_child_run(TG_CHILD_QUERY, tg_sim.sm, TG_TRAPGUARD "--socket " TG_TRIAL_SOCKET " reload");
	tg_console("Unlink", port, "");
	tg_await("the sweep", tg_logged(TG_SWEEP_LINE) > sweeps);
	tg_await("the cable to be listed", tg_logged("trapguard: down:.*has not come back"));
}

void tg_demo_fat_tree(void)
{
	tg_find_programs("dump_fts");
	build();
	printf("A simulated fat tree: each of %d leaves has an uplink to spine1 and to spine2.\n"
	       "OpenSM runs with babbling_port_policy TRUE, and \"trapguard listen\" subscribes to it.\n"
	       "Port 1 of leaf2 fails once (trap 129). Then its uplink, port 4, babbles (%d of trap 130).\n"
	       "The simulator gives that port some errors on its counters too.\n"
	       "Last, an uplink of leaf3 flaps: it loses its link %d times.\n",
	       LEAVES, FLOOD, FLAPS);
	tg_between_polls = show_reports;
	tg_trials_run(play);
	show_plugin_log();
	tg_results_print();
	puts("\n== What the operator does next\nMeanwhile an uplink of leaf4 has died, without any error trap.");
	kill_cable(&leaves[4]->ports[HOSTS_OF(4) + 2]);
	show_command("ports");
	show_command("scan --interval 0");
	show_command("path --since 10m node1 monitor");
	show_command("explain leaf2/4");
	show_command("release leaf2/4");
	tg_await("the link to come back", tg_trial_port_is(babbling->peer, "Active"));
}
