/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Reads the files of trapguard.plan: at the start, after a reload, and again while one cannot be
 * read.
 */
#ifndef SERVICE_STORE_PLAN_FILES_H
#define SERVICE_STORE_PLAN_FILES_H

#include "service/pass.h"

/* Zeroed at first. */
struct tg_plan_files {
	char *signature; /* of the files as they were read, or NULL */
	tg_time retry_at; /* 0 unless one could not be read */
};

/* What is wrong is among the plan's problems. */
struct tg_plan *tg_plan_files_read(const char *list);

int tg_plan_files_run(void *data, struct tg_pass *pass);

#endif
