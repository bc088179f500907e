/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The record that `trapguard explain` prints. trapguard(8) lists its keys. */
#ifndef TOOLS_EXPLAIN_EXPLAIN_H
#define TOOLS_EXPLAIN_EXPLAIN_H

#include <jansson.h>

#include "tools/explain/probe.h"

/* One member of "ends". `who` is the row of the port, or its peer. */
json_t *tg_explain_end(json_t *who, const struct tg_evidence *end);

void tg_explain_print(json_t *record);

#endif
