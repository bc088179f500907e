/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reads what ibnetdiscover prints. Lines of no use, such as those of a chassis, are passed over. */
#ifndef TOOLS_DEMO_DUMP_H
#define TOOLS_DEMO_DUMP_H

#include "tools/demo/fabric.h"

/* "-" is standard input. If the file is not usable, it says why and exits. */
void tg_dump_read(struct tg_fabric *fabric, const char *path);

#endif
