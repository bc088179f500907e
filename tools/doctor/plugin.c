// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The checks of the running plugin: its socket, and what it says of the SM. */
#include <errno.h>
#include <glob.h>
#include <grp.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "service/control/place.h"
#include "tools/client/connect.h"
#include "tools/client/ask.h"
#include "tools/doctor/findings.h"
#include "tools/print/summary.h"
#include "tools/print/words.h"

#define SEE_LOG "look for 'trapguard' in OpenSM's log, and in syslog"
#define COPY_ADVICE "give every SM trapguard.inband=yes and the same sa_key, and restart them"
#define MASTER_ADVICE "if that lasts, run trapguard doctor on the master's host"
#define STALE_AFTER (5 * TG_SEC)

void tg_doctor_try_socket(struct tg_doctor *doctor, const char *path)
{
	const int fd = tg_client_dial(path, &doctor->socket_pid);

	if (fd >= 0)
		close(fd);
	g_free(doctor->socket);
	doctor->socket = g_strdup(path);
	doctor->socket_error = fd < 0 ? -fd : 0;
}

static bool is_of_another_process(const struct tg_doctor *doctor)
{
	return doctor->socket_pid && doctor->opensm.pid && doctor->socket_pid != doctor->opensm.pid;
}

/* Where it may be, for a user who may not list OpenSM's descriptors. */
static GPtrArray *likely_sockets(const char *named)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	glob_t found = { 0 };

	/* With no match it is tried as it is, to learn whether its folder keeps us out. */
	if (named && !glob(named, GLOB_NOCHECK, NULL, &found))
		for (size_t i = 0; i < found.gl_pathc; i++)
			g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
	globfree(&found);
	tg_list_sockets(paths);
	return paths;
}

/* Takes the one that this OpenSM answers on, or else the first that keeps us out. */
static void choose_socket(struct tg_doctor *doctor, const GPtrArray *paths)
{
	const char *closed = NULL;
	int error = 0;

	for (guint i = 0; i < paths->len; i++) {
		tg_doctor_try_socket(doctor, paths->pdata[i]);
		if (!doctor->socket_error && !is_of_another_process(doctor))
			return;
		if (!closed && (doctor->socket_error == EACCES || doctor->socket_error == EAGAIN)) {
			closed = paths->pdata[i];
			error = doctor->socket_error;
		}
	}
	g_free(doctor->socket);
	doctor->socket = g_strdup(closed);
	doctor->socket_error = error;
	doctor->socket_pid = 0;
}

static void find_socket(struct tg_doctor *doctor)
{
	g_autofree char *option = tg_path_pattern(doctor->config.options.socket);
	g_autofree char *named = *option ? tg_opensm_path(&doctor->opensm, option) : NULL;
	g_autoptr(GPtrArray) paths = tg_opensm_sockets(&doctor->opensm);

	if (!paths)
		paths = likely_sockets(named);
	/* Another plugin may listen too. */
	for (guint i = paths->len; i-- > 0 && paths->len > 1;)
		if (!g_str_has_suffix(paths->pdata[i], TG_SOCKET_SUFFIX) &&
		    !(named && g_pattern_match_simple(named, paths->pdata[i])))
			g_ptr_array_remove_index(paths, i);
	choose_socket(doctor, paths);
}

void tg_doctor_ask(struct tg_doctor *doctor)
{
	static struct tg_status status;

	if (!doctor->socket)
		find_socket(doctor);
	if (!doctor->socket || doctor->socket_error || is_of_another_process(doctor))
		return;
	tg_socket_option = doctor->socket;
	doctor->status = tg_ask_status(&status, &doctor->refusal) ? &status : NULL;
}

static struct tg_text advise_on_permission(const char *path)
{
	const struct group *group;
	struct stat info;

	if (stat(path, &info) != 0)
		return tg_text("run this as root, or open the folders above the socket to the "
			       "group that trapguard.socket_group names");
	group = getgrgid(info.st_gid);
	if ((info.st_mode & S_IWGRP) && !(info.st_mode & S_IWOTH))
		return tg_text(
			"run this as root, or join group %s (trapguard.socket_group) and log in again",
			group ? group->gr_name : tg_text("%u", info.st_gid).str);
	return tg_text("run this as root, or add trapguard.socket_group=GROUP, with a group of "
		       "yours, to event_plugin_options and restart OpenSM");
}

static void check_sm(struct tg_doctor *doctor)
{
	const enum tg_sm_state state = doctor->status->sm_state;

	doctor->check = "sm";
	if (state == TG_SM_MASTER)
		tg_finding(doctor, TG_FOUND_OK, NULL, "the SM is the master");
	else if (state == TG_SM_STANDBY)
		tg_finding(doctor, TG_FOUND_OK, NULL,
			   "the SM is a standby: the plugin gets no traps until it takes over");
	else
		tg_finding(doctor, TG_FOUND_PROBLEM,
			   "try again shortly; if it lasts, see ibstat and OpenSM's log",
			   "the SM is %s, and only a master gets traps", tg_sm_state_name(state));
}

/* Each is a check of its own name. */
static void check_warnings(struct tg_doctor *doctor)
{
	for (unsigned int i = 0; i < doctor->status->warning_count; i++) {
		const struct tg_warning *warning = &doctor->status->warnings[i];

		doctor->check = warning->name;
		tg_finding(doctor, TG_FOUND_WARNING, warning->advice, "%s", warning->message);
	}
}

static bool is_fresh(tg_time copied)
{
	return tg_since(tg_wall_now(), copied) <= STALE_AFTER;
}

static void check_standby(struct tg_doctor *doctor, const struct tg_sm_record *sm)
{
	const struct tg_text name = tg_port_label(&sm->port);

	if (is_fresh(sm->copied))
		tg_finding(doctor, TG_FOUND_OK, NULL, "the standby %s keeps a copy of the records",
			   name.str);
	else if (sm->copied)
		tg_finding(doctor, TG_FOUND_WARNING, "run 'trapguard doctor' on that host",
			   "the copy of the standby %s is stale: it is from %s", name.str,
			   tg_ago_text(sm->copied).str);
	else
		tg_finding(
			doctor, TG_FOUND_WARNING, COPY_ADVICE,
			"the standby %s has no copy of the records, so a failover would lose them",
			name.str);
}

static void check_copies(struct tg_doctor *doctor)
{
	const struct tg_status *status = doctor->status;

	doctor->check = "copy";
	for (unsigned int i = 0; status->sm_state == TG_SM_MASTER && i < status->other_sm_count;
	     i++)
		if (status->other_sms[i].state == TG_SM_STANDBY)
			check_standby(doctor, &status->other_sms[i]);
	if (status->sm_state != TG_SM_STANDBY)
		return;
	if (is_fresh(status->copy.time))
		tg_finding(doctor, TG_FOUND_OK, NULL, "this standby keeps a copy of the records");
	else
		tg_finding(doctor, TG_FOUND_WARNING,
			   status->options.inband ? MASTER_ADVICE : COPY_ADVICE, "%s: %s",
			   status->copy.time ?
				   "this standby's copy of the records is stale" :
				   "a failover would lose the records; this standby's copy",
			   tg_status_copy(status).str);
}

/* The files are in order, as far as we could see, and yet nothing listens. */
static void check_missing_socket(struct tg_doctor *doctor)
{
	const struct tg_opensm *opensm = &doctor->opensm;
	bool replaced;
	g_autofree char *mapped = tg_opensm_mapped(opensm, TG_PLUGIN_FILE, &replaced);
	const char *newer = NULL;

	doctor->check = "plugin";
	if (!mapped && tg_opensm_predates(opensm, doctor->config_file))
		newer = doctor->config_file;
	else if (tg_opensm_predates(opensm, doctor->library))
		newer = doctor->library;

	if (newer)
		tg_finding(doctor, TG_FOUND_PROBLEM, "restart OpenSM; SIGHUP loads no plugin",
			   "%s changed after OpenSM started", newer);
	else if (mapped)
		tg_finding(doctor, TG_FOUND_PROBLEM, SEE_LOG,
			   "OpenSM opened the plugin, which did not start or has no socket");
	else if (opensm->maps)
		tg_finding(doctor, TG_FOUND_PROBLEM,
			   "restart OpenSM if ldconfig ran after it started; or else " SEE_LOG,
			   "OpenSM has not loaded the plugin");
	else
		tg_finding(doctor, TG_FOUND_UNKNOWN,
			   "run this as root, or name the socket with --socket",
			   "found no socket, and could not read which libraries OpenSM has loaded");
}

/* For a socket that was named, and is dead. */
static void check_dead_socket(struct tg_doctor *doctor)
{
	g_autofree char *named = g_steal_pointer(&doctor->socket);
	const int error = doctor->socket_error;

	if (doctor->opensm.pid)
		find_socket(doctor);
	if (doctor->socket && !doctor->socket_error) {
		tg_finding(doctor, TG_FOUND_PROBLEM, "give that socket with --socket",
			   "nothing listens on %s; this OpenSM's socket is %s", named,
			   doctor->socket);
		return;
	}
	if (!doctor->problems && doctor->opensm.pid)
		check_missing_socket(doctor);
	doctor->check = "socket";
	tg_finding(doctor, TG_FOUND_PROBLEM,
		   "fix the problems above, or correct --socket or TRAPGUARD_SOCKET",
		   "cannot connect to %s: %s", named, g_strerror(error));
}

void tg_doctor_check_plugin(struct tg_doctor *doctor)
{
	doctor->check = "socket";
	if (doctor->status) {
		tg_finding(doctor, TG_FOUND_OK, NULL, "the plugin answers on %s", doctor->socket);
		check_sm(doctor);
		check_warnings(doctor);
		check_copies(doctor);
		tg_doctor_check_settings(doctor);
	} else if (!doctor->socket) {
		if (!doctor->problems && doctor->opensm.pid)
			check_missing_socket(doctor);
	} else if (is_of_another_process(doctor)) {
		tg_finding(doctor, TG_FOUND_PROBLEM, "give --pid or --socket, not both",
			   "%s belongs to process %d", doctor->socket, doctor->socket_pid);
	} else if (doctor->socket_error == EACCES ||
		   (doctor->refusal && strstr(doctor->refusal->message, "permission denied"))) {
		tg_finding(doctor, TG_FOUND_PROBLEM, advise_on_permission(doctor->socket).str,
			   "no permission on %s, so the plugin could not be asked", doctor->socket);
	} else if (doctor->refusal || doctor->socket_error == EAGAIN) {
		tg_finding(doctor, TG_FOUND_PROBLEM, "try again; if it lasts, see OpenSM's log",
			   "%s: %s", doctor->socket,
			   doctor->refusal ? doctor->refusal->message :
					     "OpenSM does not accept the connection");
	} else {
		check_dead_socket(doctor);
	}
}
