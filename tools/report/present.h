/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The present state for the report's page, from the plugin or from `watch`. */
#ifndef TOOLS_REPORT_PRESENT_H
#define TOOLS_REPORT_PRESENT_H

#include "tools/page/state.h"

/* Makes a complete state. If nobody answers for the cables, it says that they are not known. */
void tg_ask_present(struct tg_fabric_state *state);

#endif
