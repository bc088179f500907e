/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The steps of trapguard doctor. None of them changes anything. */
#ifndef TOOLS_DOCTOR_CHECKS_H
#define TOOLS_DOCTOR_CHECKS_H

#include "tools/doctor/findings.h"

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
