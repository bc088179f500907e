/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A tg_json_status() in a few words, for `status` and `top`. Texts are freed with g_free(). */
#ifndef TOOLS_CLIENT_SUMMARY_H
#define TOOLS_CLIENT_SUMMARY_H

#include "tools/print/format.h"

/* The values are the exit codes of a Nagios check. */
enum tg_alarm {
	TG_ALARM_OK,
	TG_ALARM_WARNING,
	TG_ALARM_CRITICAL,
	TG_ALARM_UNKNOWN,
};

/* Each returns NULL if it fails, with the cause in `*why`. */
json_t *tg_fetch_status(char **why);
json_t *tg_fetch_worst_rows(size_t most, bool muted_too, char **why);

enum tg_alarm tg_status_alarm(const json_t *status);
const char *tg_alarm_name(enum tg_alarm alarm);

/* "CRITICAL - 1 disabled, 2 noisy". Muted ports are counted apart, and a standby says so. */
char *tg_status_headline(const json_t *status);

/* "master, LID 1, 0x..." */
char *tg_status_sm(const json_t *status);

/* "3120 received, 12 reported, 3108 held back" */
char *tg_status_traps(const json_t *status);

#endif
