/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A cable that has not been Active for down_after, and what is behind that. */
#ifndef CABLE_DETECT_DOWN_H
#define CABLE_DETECT_DOWN_H

#include "cable/tables.h"

void tg_down_describe_switch(const struct tg_ledger *ledger, const struct tg_known_node *node,
			     struct tg_gone_switch *gone);

#endif
