/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The words for a switch's cables that share a line. */
#ifndef TOOLS_PRINT_FOLDED_H
#define TOOLS_PRINT_FOLDED_H

#include "tools/print/cables.h"

/* What is said of each of them, then their ports, and the hosts that they lead to. */
struct tg_text tg_folded_evidence(const struct tg_cable_line *line);

#endif
