/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the checks of trapguard doctor share. */
#ifndef TOOLS_DOCTOR_FINDINGS_H
#define TOOLS_DOCTOR_FINDINGS_H

#include "tools/cli/options.h"
#include "tools/doctor/config.h"
#include "tools/doctor/process.h"

#define TG_PLUGIN_FILE "libtrapguard.so"

enum tg_result {
	TG_FOUND_OK,
	TG_FOUND_WARNING, /* it does not keep the plugin from running now */
	TG_FOUND_PROBLEM,
	TG_FOUND_UNKNOWN, /* we could not look */
};

struct tg_doctor {
	struct tg_opensm opensm;
	const char *config_file;
	struct tg_config config;
	GError *unreadable; /* why the file could not be checked */
	char *library; /* the file that OpenSM has loaded or would load, or NULL */
	char *socket; /* NULL if none was found */
	int socket_error; /* from connecting to it */
	pid_t socket_pid; /* who listens on it, or 0 */
	struct tg_status *status; /* NULL unless the plugin has answered */
	GError *refusal; /* why it has not, after we had connected */
	const char *check; /* the one that findings now belong to */
	json_t *findings;
	unsigned int problems;
};

/* Adds a finding, and prints it unless JSON is wanted. `advice` may be NULL. */
void tg_finding(struct tg_doctor *doctor, enum tg_result result, const char *advice,
		const char *format, ...) G_GNUC_PRINTF(4, 5);

/* The steps of trapguard doctor. None of them changes anything. */

/* Connects once, to fill in socket, socket_error and socket_pid. */
void tg_doctor_try_socket(struct tg_doctor *doctor, const char *path);

/* Finds this OpenSM's socket, unless one was named, and asks for the status. */
void tg_doctor_ask(struct tg_doctor *doctor);

/* These add findings. */
void tg_doctor_check_config(struct tg_doctor *doctor);
void tg_doctor_check_library(struct tg_doctor *doctor);
void tg_doctor_check_plugin(struct tg_doctor *doctor);
void tg_doctor_check_settings(struct tg_doctor *doctor); /* of a plugin that has answered */

#endif
