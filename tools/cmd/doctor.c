// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard doctor: why the plugin is not running. */
#include "tools/doctor/doctor.h"

#include <stdio.h>
#include <unistd.h>

#include "config/value.h"
#include "tools/cmd/check-config.h"
#include "tools/client/client.h"
#include "tools/cli/command.h"
#include "tools/print/writer.h"

static const char *const result_names[] = { "ok", "warning", "problem", "unknown" };

static json_t *text_or_null(const char *text)
{
	return text ? tg_json_text(text) : json_null();
}

void tg_finding(struct tg_doctor *doctor, const char *check, enum tg_result result,
		const char *advice, const char *format, ...)
{
	g_autofree char *message = NULL;
	va_list arguments;

	va_start(arguments, format);
	message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	doctor->problems += result == TG_RESULT_PROBLEM;
	json_array_append_new(doctor->findings,
			      json_pack("{s:s, s:s, s:o, s:o}", "check", check, "result",
					result_names[result], "message", tg_json_text(message),
					"advice", text_or_null(advice)));
}

static void list_choices(struct tg_doctor *doctor, const GArray *pids)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (guint i = 0; i < pids->len; i++)
		g_string_append_printf(list, " %d", g_array_index(pids, pid_t, i));
	tg_finding(doctor, "opensm", TG_RESULT_UNKNOWN, "choose one with --pid or --socket",
		   "%u OpenSMs are running:%s", pids->len, list->str);
}

static bool is_opensm(struct tg_doctor *doctor, pid_t pid)
{
	g_autofree char *name = tg_process_name(pid);

	if (name && g_str_has_prefix(name, "opensm"))
		return true;
	if (name)
		tg_finding(doctor, "opensm", TG_RESULT_PROBLEM, "correct --pid or --socket",
			   "process %d is %s, not opensm", pid, name);
	else
		tg_finding(doctor, "opensm", TG_RESULT_PROBLEM, "start OpenSM, or correct --pid",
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
		tg_finding(doctor, "opensm", TG_RESULT_OK, NULL, "%s runs as process %d",
			   opensm->program ? opensm->program : "opensm", opensm->pid);
	else if (doctor->status || access("/proc/1/stat", R_OK) != 0)
		tg_finding(doctor, "opensm", TG_RESULT_UNKNOWN,
			   "run this as root, where OpenSM runs",
			   "could not see OpenSM's process in /proc");
	else if (opensm->program)
		tg_finding(
			doctor, "opensm", TG_RESULT_PROBLEM,
			"start it, as with 'systemctl start opensm', or run this on the SM's host",
			"%s is not running", opensm->program);
	else
		tg_finding(doctor, "opensm", TG_RESULT_PROBLEM,
			   "install the package opensm, or run this on the SM's host",
			   "opensm is not installed");
}

static void examine(struct tg_doctor *doctor, pid_t pid, const char *config_file)
{
	const char *socket = tg_client_socket ? tg_client_socket : g_getenv("TRAPGUARD_SOCKET");
	g_autoptr(GError) unreadable = NULL;

	if (socket && *socket)
		tg_doctor_try_socket(doctor, socket);
	if (!choose_opensm(doctor, pid)) {
		if (doctor->socket_error)
			tg_doctor_check_plugin(doctor);
		return;
	}
	doctor->config_file = g_strdup(config_file ? config_file : doctor->opensm.config_file);
	doctor->config = tg_check_config(doctor->config_file, &unreadable);
	/* An answer comes first, as it turns what would be problems into warnings. */
	tg_doctor_ask(doctor);
	check_opensm(doctor);
	tg_doctor_check_config(doctor, unreadable);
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
				text_or_null(doctor->config_file), "library",
				text_or_null(doctor->library), "socket",
				text_or_null(doctor->socket), "findings", doctor->findings));
}

static void print_row(const char *label, const char *prefix, const json_t *text)
{
	g_autofree char *safe = tg_safe_text(json_string_value(text));

	printf("%-9s%s%s\n", label, prefix, safe);
}

static void print_text(const struct tg_doctor *doctor)
{
	for (size_t i = 0; i < json_array_size(doctor->findings); i++) {
		const json_t *finding = json_array_get(doctor->findings, i);
		const json_t *advice = json_object_get(finding, "advice");

		print_row(json_string_value(json_object_get(finding, "result")), "",
			  json_object_get(finding, "message"));
		if (json_is_string(advice))
			print_row("", "to do: ", advice);
	}
	if (is_well(doctor))
		puts("The plugin is running in the master SM.");
}

static void clear(struct tg_doctor *doctor)
{
	tg_opensm_clear(&doctor->opensm);
	g_free(doctor->config_file);
	g_free(doctor->library);
	g_free(doctor->socket);
	g_free(doctor->refusal);
	json_decref(doctor->config);
	json_decref(doctor->status);
	json_decref(doctor->findings);
}

int tg_cmd_doctor(int argc, char **argv)
{
	g_autofree char *pid_text = NULL, *config_file = NULL;
	gboolean json = FALSE;
	const GOptionEntry options[] = {
		{ "json", 'j', 0, G_OPTION_ARG_NONE, &json, "Print one JSON object", NULL },
		{ "pid", 0, 0, G_OPTION_ARG_STRING, &pid_text,
		  "Examine this OpenSM, if several run", "PID" },
		{ "socket", 0, 0, G_OPTION_ARG_FILENAME, &tg_client_socket,
		  "Examine the OpenSM that has this socket", "PATH" },
		{ "config", 'F', 0, G_OPTION_ARG_FILENAME, &config_file,
		  "Read this file, and not the one that OpenSM uses", "FILE" },
		G_OPTION_ENTRY_NULL,
	};
	const struct tg_usage usage = {
		.summary = "Say why the plugin is not running, and what to do about it.",
		.options = options,
	};
	struct tg_doctor doctor = { 0 };
	uint64_t pid = 0;
	bool well;

	tg_parse_args(&usage, &argc, &argv);
	if (pid_text && !tg_parse_count(pid_text, 1, INT32_MAX, &pid))
		return tg_bad_value("--pid", pid_text, "one process id");
	doctor.findings = json_array();
	examine(&doctor, (pid_t)pid, config_file);
	(json ? print_json : print_text)(&doctor);
	well = is_well(&doctor);
	clear(&doctor);
	return well ? TG_EXIT_OK : TG_EXIT_FAILURE;
}
