// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The checks of what OpenSM reads as it starts: opensm.conf and the plugin's library. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "tools/doctor/loader.h"
#include "tools/doctor/findings.h"

#define OUR_LIBRARY LIBDIR "/" TG_PLUGIN_FILE
#define NAME_IT "write 'event_plugin_name trapguard' there, with any other plugins after a space"

static void check_unreadable(struct tg_doctor *doctor)
{
	const enum tg_result result = doctor->status ? TG_FOUND_WARNING : TG_FOUND_PROBLEM;
	const int cause = access(doctor->config_file, R_OK) ? errno : 0;

	if (cause == EACCES)
		tg_finding(doctor, TG_FOUND_UNKNOWN, "run this as root", "could not read %s",
			   doctor->unreadable->message);
	else if (cause == ENOENT)
		tg_finding(
			doctor, result,
			"create it with the line 'event_plugin_name trapguard', and restart OpenSM",
			"%s does not exist, so nothing names the plugin", doctor->config_file);
	else
		tg_finding(doctor, result, "name OpenSM's file with --config", "%s",
			   doctor->unreadable->message);
}

static void check_named(struct tg_doctor *doctor)
{
	if (doctor->config.loaded)
		tg_finding(doctor, TG_FOUND_OK, NULL, "%s names the plugin", doctor->config_file);
	else if (doctor->status)
		tg_finding(doctor, TG_FOUND_WARNING, NAME_IT,
			   "%s does not name the plugin, which will be gone after a restart",
			   doctor->config_file);
	else
		tg_finding(doctor, TG_FOUND_PROBLEM, NAME_IT ", and restart OpenSM",
			   "%s does not name the plugin", doctor->config_file);
}

static void list_mistakes(struct tg_doctor *doctor, const GPtrArray *mistakes)
{
	for (guint i = 0; i < mistakes->len; i++) {
		const struct tg_mistake *mistake = mistakes->pdata[i];

		if (mistake->line)
			tg_finding(doctor, TG_FOUND_WARNING,
				   "correct the line; 'trapguard check-config' tests the file",
				   "%s:%u: %s", doctor->config_file, mistake->line,
				   mistake->message);
	}
}

static void check_options(struct tg_doctor *doctor)
{
	json_auto_t *written = tg_options_json(&doctor->config.options);
	json_auto_t *in_force = doctor->status ? tg_options_json(&doctor->status->options) : NULL;

	doctor->check = "options";
	list_mistakes(doctor, doctor->config.mistakes);
	/* A running SM shows whether another plugin has added the engine. */
	if (!doctor->status)
		list_mistakes(doctor, doctor->config.warnings);
	if (in_force && !json_equal(written, in_force))
		tg_finding(doctor, TG_FOUND_WARNING,
			   "run 'trapguard reload'; it says which options need a restart of OpenSM",
			   "the plugin's options in %s are not those in force",
			   doctor->config_file);
}

void tg_doctor_check_config(struct tg_doctor *doctor)
{
	doctor->check = "config";
	if (doctor->opensm.pid && !tg_same_file(doctor->config_file, doctor->opensm.config_file))
		tg_finding(doctor, TG_FOUND_WARNING,
			   "leave out --config, or start OpenSM with -F and this file",
			   "this OpenSM was started with %s, not %s", doctor->opensm.config_file,
			   doctor->config_file);
	if (doctor->unreadable) {
		check_unreadable(doctor);
		return;
	}
	check_named(doctor);
	check_options(doctor);
}

static void check_missing(struct tg_doctor *doctor)
{
	const bool installed = g_file_test(OUR_LIBRARY, G_FILE_TEST_EXISTS);
	const char *where = installed ? "; it is in " LIBDIR : ", nor in " LIBDIR;

	if (!doctor->opensm.environment)
		tg_finding(doctor, TG_FOUND_UNKNOWN, "run this as root",
			   "could not read OpenSM's LD_LIBRARY_PATH, and " TG_PLUGIN_FILE
			   " is not elsewhere on the loader's path%s",
			   where);
	else
		tg_finding(doctor, TG_FOUND_PROBLEM,
			   installed ? "name " LIBDIR " in a file in /etc/ld.so.conf.d, run "
				       "ldconfig, and restart OpenSM" :
				       "install the plugin, run ldconfig, and restart OpenSM",
			   TG_PLUGIN_FILE " is not on the loader's path%s", where);
}

static void check_version(struct tg_doctor *doctor)
{
	/* This is the running program even after an upgrade has replaced its file. */
	g_autofree char *running = g_strdup_printf("/proc/%d/exe", doctor->opensm.pid);
	const char *program = access(running, R_OK) == 0 ? running : doctor->opensm.program;
	g_autofree char *needed = tg_built_for(program);
	g_autofree char *built = tg_built_for(doctor->library);
	const enum tg_result bad = doctor->status ? TG_FOUND_WARNING : TG_FOUND_PROBLEM;

	doctor->check = "version";
	if (access(doctor->library, R_OK) != 0)
		tg_finding(doctor, TG_FOUND_UNKNOWN, "run this as root", "could not read %s: %s",
			   doctor->library, g_strerror(errno));
	else if (!built)
		tg_finding(doctor, bad, "install the plugin again, and restart OpenSM",
			   "%s is not an OpenSM plugin", doctor->library);
	else if (!needed)
		tg_finding(doctor, TG_FOUND_UNKNOWN, "compare with 'opensm --version'",
			   "the plugin is built for %s; could not read opensm's version", built);
	else if (strcmp(built, needed) != 0)
		tg_finding(doctor, bad,
			   "install or build trapguard for this OpenSM, and restart OpenSM",
			   "the plugin is built for %s, and this is %s", built, needed);
	else
		tg_finding(doctor, TG_FOUND_OK, NULL, "the plugin is built for this %s", needed);
}

void tg_doctor_check_library(struct tg_doctor *doctor)
{
	bool replaced;
	g_autofree char *mapped = tg_opensm_mapped(&doctor->opensm, TG_PLUGIN_FILE, &replaced);

	doctor->check = "library";
	if (doctor->status && !mapped) {
		tg_finding(doctor, TG_FOUND_OK, NULL,
			   "OpenSM has loaded the plugin; could not see from which file");
		return;
	}
	if (doctor->status && replaced) {
		tg_finding(doctor, TG_FOUND_WARNING,
			   "restart OpenSM to load the plugin that is installed now",
			   "%s was replaced or removed after OpenSM loaded it", mapped);
		return;
	}
	doctor->library = mapped && !replaced ? g_steal_pointer(&mapped) :
						tg_loader_find(&doctor->opensm, TG_PLUGIN_FILE);
	if (!doctor->library) {
		check_missing(doctor);
		return;
	}
	tg_finding(doctor, TG_FOUND_OK, NULL, "the loader finds %s", doctor->library);
	check_version(doctor);
}
