/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A textfile for Prometheus's node exporter. docs/outputs.md lists its series. */
#ifndef SERVICE_OUTPUT_METRICS_H
#define SERVICE_OUTPUT_METRICS_H

#include "service/pass.h"

struct tg_metrics {
	char path[TG_PATH_SIZE]; /* of the file that was last written */
	tg_time due;
};

tg_output_fn tg_metrics_run;

#endif
