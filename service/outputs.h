/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The thread that writes the state file, syslog, the journal and the metrics. */
#ifndef SERVICE_OUTPUTS_H
#define SERVICE_OUTPUTS_H

#include "service/services.h"

/* Returns with the state file loaded, unless its disk hangs. Publishes why if it returns NULL. */
struct tg_outputs *tg_outputs_start(struct tg_services *services, const struct tg_options *options);

/* The rest take NULL too. This one is for any thread, and does not block. */
void tg_outputs_wake(struct tg_outputs *outputs);

/* Writes what is left, but gives up on a disk that hangs. */
void tg_outputs_stop(struct tg_outputs *outputs);
void tg_outputs_free(struct tg_outputs *outputs);

#endif
