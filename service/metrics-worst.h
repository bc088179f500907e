/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Chooses the ports that get series of their own. */
#ifndef SERVICE_METRICS_WORST_H
#define SERVICE_METRICS_WORST_H

#include <glib.h>

#include "service/outputs-gate.h"

/* The worst `most` as struct tg_row, worst first. It holds about twice as many at a time. */
GArray *tg_metrics_worst(struct tg_gate *gate, uint32_t most);

#endif
