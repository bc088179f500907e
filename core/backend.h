/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The core as the operator's services see it. */
#ifndef CORE_BACKEND_H
#define CORE_BACKEND_H

#include "core/state.h"

/* Fills in `backend`. False without memory. */
bool tg_backend_init(struct tg_core *core);

#endif
