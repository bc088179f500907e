// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/demo/trial.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tools/client/ask.h"
#include "tools/client/connect.h"

#define FAILED_SWEEPS 3

struct tg_trial tg_trial = { .policy = "TRUE", .options = TG_TRIAL_OPTIONS };
static GQueue rows;

static void run_in_folder(const char *scratch, const char *name, void (*play)(void))
{
	if (chdir(scratch) || mkdir(name, ACCESSPERMS) || chdir(name))
		tg_die("cannot make a folder in %s: %s", scratch, g_strerror(errno));
	g_setenv("IBSIM_SOCKNAME", tg_text("%s-%s", basename(scratch), name).str, TRUE);
	play();
}

void tg_trials_run(void (*play)(void))
{
	const char *scratch = tg_children_init(tg_trial.keep);

	tg_socket_option = TG_TRIAL_SOCKET;
	puts("\n== Stock OpenSM");
	run_in_folder(scratch, "stock", play);
	tg_child_stop(TG_CHILD_IBSIM);
	tg_trial.with_plugin = true;
	puts("\n== The same OpenSM, with \"event_plugin_name trapguard\"");
	run_in_folder(scratch, "trapguard", play);
}

static void write_files(void)
{
	FILE *conf = fopen("opensm.conf", "we"), *topology = fopen("fabric.topo", "we");

	if (!conf || !topology)
		tg_die("cannot write to the scratch folder: %s", g_strerror(errno));
	fprintf(conf, "babbling_port_policy %s\nforce_log_flush TRUE\ndump_files_dir .\n",
		tg_trial.policy);
	fputs("partition_config_file partitions.conf\n", conf);
	if (tg_trial.with_plugin)
		fprintf(conf, "event_plugin_name trapguard\n%s\n", tg_trial.options);
	for (const GList *link = tg_sim.nodes.head; link; link = link->next)
		tg_sim_write_node(link->data, topology);
	if (fclose(conf) || fclose(topology) ||
	    !g_file_set_contents("partitions.conf", "Default=0x7fff : ALL=full;\n", -1, NULL))
		tg_die("cannot write to the scratch folder: %s", g_strerror(errno));
}

unsigned long tg_trial_log_size(void)
{
	struct stat info;

	return stat("opensm.log", &info) ? 0 : info.st_size;
}

/* After some failures OpenSM would go on trying for ever. */
static void start_opensm(void)
{
	tg_child_start(TG_CHILD_OPENSM, tg_sim.sm,
		       "env OSM_CACHE_DIR=. OSM_TMP_DIR=. opensm -F opensm.conf -f opensm.log");
	tg_await("OpenSM to bring the subnet up",
		 tg_logged(TG_SWEEP_LINE "|SM port is down") ||
			 tg_logged("Errors during initialization") >= FAILED_SWEEPS);
	if (!tg_logged(TG_SWEEP_LINE))
		tg_die("OpenSM cannot bring the subnet up: %s",
		       tg_grep_line("opensm.log", " ERR |SM port is down", false).str);
	if (tg_trial.with_plugin && !tg_logged("trapguard: started"))
		tg_die("the plugin did not start");
}

void tg_trial_start(void)
{
	const struct tg_text control_socket = tg_text("@%s:ctl", g_getenv("IBSIM_SOCKNAME"));

	write_files();
	tg_child_start(TG_CHILD_IBSIM, tg_sim.sm,
		       tg_text("--strict %s fabric.topo >console.out", tg_sim_sizes().str).str);
	tg_await("the simulator", tg_grep_count("/proc/net/unix", control_socket.str));
	start_opensm();
	tg_child_start(TG_CHILD_LISTEN, tg_sim.listener, TG_TRAPGUARD "listen");
	tg_await("the subscription", tg_grep_count("listen.out", "subscribed|knows of no SM"));
	if (!tg_grep_count("listen.out", "subscribed"))
		tg_die("the subnet is up without the subscriber's port: %s",
		       tg_grep_line("listen.out", "knows of no SM", false).str);
}

/* The simulator is asked, since the SM may have cut itself off. */
bool tg_trial_port_is(const struct tg_sim_port *port, const char *state)
{
	const unsigned int answers = tg_grep_count("console.out", " physical=");

	tg_console("PortState", port, "");
	tg_await("the simulator's console", tg_grep_count("console.out", " physical=") > answers);
	return strstr(tg_grep_line("console.out", " physical=", true).str, state);
}

unsigned int tg_trial_sent(const char *key)
{
	json_auto_t *result = json_loads(tg_grep_line("send.out", "^{", true).str, 0, NULL);

	return json_integer_value(json_object_get(result, key));
}

struct tg_record tg_trial_record(const struct tg_sim_port *port)
{
	const struct tg_port_id id = { tg_sim_guid(port), port->number };
	g_autoptr(GError) error = NULL;
	g_autoptr(GArray) records = tg_ask_worst(UINT16_MAX, true, &error);
	struct tg_record found = { 0 };

	if (!records)
		tg_die("%s", error->message);
	for (unsigned int i = 0; i < records->len; i++) {
		const struct tg_record *record = &g_array_index(records, struct tg_record, i);

		if (tg_same_port(record->end.port.id, id))
			return *record;
		if (tg_same_port(record->peer.port.id, id) && record->flaps)
			found = *record;
	}
	return found;
}

bool tg_trial_is_damped(const struct tg_sim_port *port)
{
	const struct tg_record record = tg_trial_record(port);

	return record.end.routed_around && record.conditions[TG_CAUSE_FLAPPING].since;
}

/* A sweep that meets a pulled cable logs many time-outs, so the wait lasts while the log grows. */
static void await_sweep(unsigned int sweeps_before)
{
	struct tg_poll poll = { .start = tg_monotonic_now() };
	unsigned long size = tg_trial_log_size();

	while (tg_logged(TG_SWEEP_LINE) == sweeps_before && tg_poll_again(&poll)) {
		if (size != tg_trial_log_size())
			poll.restart = tg_monotonic_now();
		size = tg_trial_log_size();
	}
}

/* A damped link causes no sweep. */
static bool change_link(const struct tg_sim_port *port, const char *command, const char *log_line)
{
	const unsigned int sweeps = tg_logged(TG_SWEEP_LINE), lines = tg_logged(log_line);
	const bool damped = tg_trial.with_plugin && tg_trial_is_damped(port);

	tg_console(command, port, "");
	tg_await_optional(!tg_trial.with_plugin || tg_logged(log_line) > lines);
	if (!damped)
		await_sweep(sweeps);
	return damped;
}

bool tg_trial_flap(const struct tg_sim_port *port)
{
	const bool damped = change_link(port, "Unlink", "trapguard: down:");

	return change_link(port, "ReLink", "trapguard: up:") || damped;
}

void tg_result_text(const char *label, const char *value)
{
	g_autofree char *start = tg_trial.with_plugin ? g_queue_pop_head(&rows) : g_strdup(label);

	g_queue_push_tail(&rows, g_strdup_printf("%-40s %12s", start, value));
}

void tg_results_print(void)
{
	printf("\n%-40s %12s %12s\n", "", "stock", "trapguard");
	for (const GList *row = rows.head; row; row = row->next)
		puts(row->data);
}
