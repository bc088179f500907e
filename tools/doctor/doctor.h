/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the checks of trapguard doctor share. None of them changes anything. */
#ifndef TOOLS_DOCTOR_DOCTOR_H
#define TOOLS_DOCTOR_DOCTOR_H

#include <jansson.h>

#include "tools/doctor/process.h"

#define TG_PLUGIN_FILE "libtrapguard.so"

enum tg_result {
	TG_RESULT_OK,
	TG_RESULT_WARNING, /* it does not keep the plugin from running now */
	TG_RESULT_PROBLEM,
	TG_RESULT_UNKNOWN, /* we could not look */
};

struct tg_doctor {
	struct tg_opensm opensm;
	char *config_file;
	json_t *config; /* what check-config finds; NULL if the file cannot be read */
	char *library; /* the file that OpenSM has loaded or would load, or NULL */
	char *socket; /* NULL if none was found */
	int socket_error; /* from connecting to it */
	pid_t socket_pid; /* who listens on it, or 0 */
	json_t *status; /* NULL unless the plugin has answered */
	char *refusal; /* why it has not, after we had connected */
	json_t *findings;
	unsigned int problems;
};

/* `advice` says what to do, and may be NULL. */
void tg_finding(struct tg_doctor *doctor, const char *check, enum tg_result result,
		const char *advice, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Connects once, to fill in socket, socket_error and socket_pid. */
void tg_doctor_try_socket(struct tg_doctor *doctor, const char *path);
/* Finds this OpenSM's socket, unless one was named, and asks for the status. */
void tg_doctor_ask(struct tg_doctor *doctor);

/* These add findings. */
void tg_doctor_check_config(struct tg_doctor *doctor, const GError *unreadable);
void tg_doctor_check_library(struct tg_doctor *doctor);
void tg_doctor_check_plugin(struct tg_doctor *doctor);

#endif
