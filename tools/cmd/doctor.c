// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard doctor: why the plugin is not running. */
#include <unistd.h>

#include "tools/cli/name-map.h"
#include "tools/client/connect.h"
#include "tools/cmd/commands.h"
#include "tools/doctor/findings.h"
#include "tools/client/ask.h"

static void list_choices(struct tg_doctor *doctor, const GArray *pids)
{
	struct tg_text list = { "" };

	for (guint i = 0; i < pids->len; i++)
		tg_text_add(&list, " ", "%d", g_array_index(pids, pid_t, i));
	tg_finding(doctor, TG_FOUND_UNKNOWN, "choose one with --pid or --socket",
		   "%u OpenSMs are running: %s", pids->len, list.str);
}

static bool is_opensm(struct tg_doctor *doctor, pid_t pid)
{
	g_autofree char *name = tg_process_name(pid);

	if (name && g_str_has_prefix(name, "opensm"))
		return true;
	if (name)
		tg_finding(doctor, TG_FOUND_PROBLEM, "correct --pid or --socket",
			   "process %d is %s, not opensm", pid, name);
	else
		tg_finding(doctor, TG_FOUND_PROBLEM, "start OpenSM, or correct --pid",
			   "process %d is not running", pid);
	return false;
}

/* False if there is none to examine. With no OpenSM running, there is one to be started. */
static bool choose_opensm(struct tg_doctor *doctor, pid_t pid)
{
	g_autofree char *listener = tg_process_name(doctor->socket_pid);

	if (!pid && listener)
		pid = doctor->socket_pid;
	if (pid && !is_opensm(doctor, pid))
		return false;
	/* A live socket whose process we cannot see is not that of an OpenSM that we can. */
	if (!pid && (!doctor->socket || doctor->socket_error)) {
		g_autoptr(GArray) pids = tg_opensm_list();

		if (pids->len > 1) {
			list_choices(doctor, pids);
			return false;
		}
		pid = pids->len ? g_array_index(pids, pid_t, 0) : 0;
	}
	tg_opensm_read(&doctor->opensm, pid);
	return true;
}

static void check_opensm(struct tg_doctor *doctor)
{
	const struct tg_opensm *opensm = &doctor->opensm;

	if (opensm->pid)
		tg_finding(doctor, TG_FOUND_OK, NULL, "%s runs as process %d",
			   opensm->program ? opensm->program : "opensm", opensm->pid);
	else if (doctor->status || access("/proc/1/stat", R_OK) != 0)
		tg_finding(doctor, TG_FOUND_UNKNOWN, "run this as root, where OpenSM runs",
			   "could not see OpenSM's process in /proc");
	else if (opensm->program)
		tg_finding(
			doctor, TG_FOUND_PROBLEM,
			"start it, as with 'systemctl start opensm', or run this on the SM's host",
			"%s is not running", opensm->program);
	else
		tg_finding(doctor, TG_FOUND_PROBLEM,
			   "run this on the SM's host, or start trapguard-watch on this one",
			   "opensm is not installed");
}

/* Without asking an OpenSM, which may hang. */
static bool may_be_watch(const struct tg_doctor *doctor)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *listener = tg_process_name(doctor->socket_pid);

	if (doctor->socket)
		return listener && strstr(listener, "trapguard");
	tg_list_sockets(paths);
	return paths->len == 1 && g_str_has_suffix(paths->pdata[0], "/watch.sock");
}

/* With trapguard watch there is no OpenSM to examine, unless one is named. */
static bool examine_watch(struct tg_doctor *doctor)
{
	struct tg_status status;

	if (!may_be_watch(doctor) || !tg_ask_status(&status, NULL) || !status.watch)
		return false;
	doctor->check = "watch";
	tg_finding(doctor, TG_FOUND_OK, NULL, "trapguard watch runs as process %u", status.pid);
	for (unsigned int i = 0; i < status.warning_count; i++)
		tg_finding(doctor, TG_FOUND_WARNING, status.warnings[i].advice, "%s",
			   status.warnings[i].message);
	doctor->status = g_new(struct tg_status, 1);
	*doctor->status = status;
	return true;
}

static void examine(struct tg_doctor *doctor, pid_t pid, const char *config_file)
{
	if (tg_named_socket())
		tg_doctor_try_socket(doctor, tg_named_socket());
	if (!pid && !config_file && examine_watch(doctor))
		return;
	if (!choose_opensm(doctor, pid)) {
		if (doctor->socket_error)
			tg_doctor_check_plugin(doctor);
		return;
	}
	doctor->config_file = config_file ? config_file : doctor->opensm.config_file;
	tg_config_check(&doctor->config, doctor->config_file, &doctor->unreadable);
	/* An answer comes first, as it turns what would be problems into warnings. */
	tg_doctor_ask(doctor);
	check_opensm(doctor);
	tg_doctor_check_config(doctor);
	tg_doctor_check_library(doctor);
	tg_doctor_check_plugin(doctor);
}

static bool is_well(const struct tg_doctor *doctor)
{
	return doctor->status && !doctor->problems;
}

static void print_json(const struct tg_doctor *doctor)
{
	const pid_t pid = doctor->opensm.pid;

	tg_print_json(json_pack("{s:b, s:o, s:o, s:o, s:o, s:O}", "ok", is_well(doctor), "pid",
				pid ? json_integer(pid) : json_null(), "config_file",
				tg_json_text(doctor->config_file), "library",
				tg_json_text(doctor->library), "socket",
				tg_json_text(doctor->socket), "findings", doctor->findings));
}

int tg_cmd_doctor(char **argv)
{
	static char *pid, *config_file;
	static const GOptionEntry options[] = {
		TG_JSON_FLAG("Print one JSON object"),
		TG_VALUE("pid", 0, &pid, "Examine this OpenSM, if several run", "PID"),
		TG_SOCKET_OPTION("Examine the OpenSM that has this socket"),
		TG_MAP_OPTION,
		TG_VALUE("config", 'F', &config_file,
			 "Read this file, and not the one that OpenSM uses", "FILE"),
		{ 0 },
	};
	static const struct tg_usage usage = {
		.summary = "Say why the plugin is not running, and what to do about it.",
		.options = options,
	};
	static struct tg_doctor doctor = { .check = "opensm" };

	tg_parse_args(&usage, argv);
	doctor.findings = json_array();
	examine(&doctor, (pid_t)tg_count_option("--pid", pid, 1, INT32_MAX, 0), config_file);
	if (tg_json_wanted)
		print_json(&doctor);
	else if (is_well(&doctor) && !doctor.status->watch)
		tg_print("The plugin is running in the %s SM.",
			 tg_sm_state_name(doctor.status->sm_state));
	return is_well(&doctor) ? EXIT_SUCCESS : EXIT_FAILURE;
}
