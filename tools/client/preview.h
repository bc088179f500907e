/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* --dry-run: what an order would do. */
#ifndef TOOLS_CLIENT_PREVIEW_H
#define TOOLS_CLIENT_PREVIEW_H

#include "tools/client/call.h"

#define TG_DRY_RUN_FLAG(to) TG_FLAG("dry-run", 'n', to, "Show what it would do, and change nothing")

/* Steals the order's request, and returns the exit code: a failure if it would be refused. */
int tg_preview_send(json_t *request);

#endif
