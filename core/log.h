/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Tells the operator what has happened, in the SM's log and as an event. */
#ifndef CORE_LOG_H
#define CORE_LOG_H

#include "core/state.h"

/* Gives the event its time. */
void tg_log_publish(void *context, struct tg_event *event);

/* Publishes all that `take` gives. Threads that do so at once keep the events' order. */
void tg_log_drain(struct tg_core *core, bool (*take)(struct tg_core *core, struct tg_event *event));

/* Says how many lines the limit kept out of the log. Returns when to run again. */
tg_time tg_log_run(struct tg_core *core);

#define TG_LOG_BURST 200 /* for the whole fabric, as thousands of ports can fail at once */
#define TG_LOG_GAP (500 * TG_MSEC)

#endif
