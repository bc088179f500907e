/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Events for syslog, over a socket of our own: syslog(3) blocks, and its identity is OpenSM's. */
#ifndef SERVICE_OUTPUT_SYSLOG_H
#define SERVICE_OUTPUT_SYSLOG_H

#include <sys/un.h>

#include "service/pass.h"
#include "trap/limiter.h"

struct tg_syslog {
	struct sockaddr_un address;
	int fd;
	uint64_t handled; /* the number of the last event */
	uint64_t left_out;
	tg_time full_since; /* or 0 if the socket took the last line */
	struct tg_limiter routine;
};

void tg_syslog_init(struct tg_syslog *log);
void tg_syslog_destroy(struct tg_syslog *log);
tg_output_fn tg_syslog_run;

#endif
