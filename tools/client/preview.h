/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What an order would do. */
#ifndef TOOLS_CLIENT_PREVIEW_H
#define TOOLS_CLIENT_PREVIEW_H

#include "tools/client/call.h"

/* Steals the order, and prints its preview. Fails if it would be refused. */
bool tg_preview_send(json_t *request, GError **error);

#endif
