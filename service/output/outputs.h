/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The outputs that share a thread. */
#ifndef SERVICE_OUTPUT_OUTPUTS_H
#define SERVICE_OUTPUT_OUTPUTS_H

#include <sys/un.h>

#include "service/pass.h"
#include "trap/limiter.h"

/* Every event as a line of JSON. The file is open only while it is written, so it may be moved. */
struct tg_journal {
	uint64_t written; /* the number of the last event */
};

tg_output_fn tg_journal_run;

/* A textfile for Prometheus's node exporter. docs/integrations.md lists its series. */
struct tg_metrics {
	char path[TG_PATH_SIZE]; /* of the file that was last written */
	tg_time due;
};

tg_output_fn tg_metrics_run;

/* Events for syslog, over a socket of our own: syslog(3) blocks, and its identity is OpenSM's. */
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
