/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The status in a few words, for `status` and `top`. */
#ifndef TOOLS_PRINT_SUMMARY_H
#define TOOLS_PRINT_SUMMARY_H

#include "tools/print/writer.h"

/* The values are the exit codes of a Nagios check. */
enum tg_alarm {
	TG_ALARM_OK,
	TG_ALARM_WARNING,
	TG_ALARM_CRITICAL,
	TG_ALARM_UNKNOWN,
};

/* Of the cables alone, and with the plugin's warnings too. */
enum tg_alarm tg_cables_alarm(const struct tg_status *status);
enum tg_alarm tg_status_alarm(const struct tg_status *status);

/* "CRITICAL - 1 disabled, 2 noisy", of cables; then that this is a standby, and any warnings. */
struct tg_text tg_status_headline(const struct tg_status *status);

/* Why a cable that is not listed may yet be bad, as a sentence; or empty. */
struct tg_text tg_status_doubts(const struct tg_status *status, bool none_listed);

/* "master, LID 1, 0x..." */
struct tg_text tg_status_sm(const struct tg_status *status);

/* Of a standby: "from 1s ago", or why there is none. */
struct tg_text tg_status_copy(const struct tg_status *status);

/* "3120 received, 12 reported, 3108 held back" */
struct tg_text tg_status_traps(const struct tg_status *status);

/* Adds "3 noisy" to a list, unless the count is 0. */
void tg_add_count(struct tg_text *list, uint64_t count, const char *what);

#endif
