/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Each port's last error counters, from which the next reading tells how they have grown. */
#ifndef CORE_COUNTERS_H
#define CORE_COUNTERS_H

#include "core/state.h"

/* False without memory. */
bool tg_baselines_init(struct tg_baselines *baselines);
void tg_baselines_destroy(struct tg_baselines *baselines);

#endif
