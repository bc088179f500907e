/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reads one port's own figures, and waits for them. */
#ifndef TOOLS_MAD_REGISTERS_H
#define TOOLS_MAD_REGISTERS_H

#include "fabric/port.h"
#include "standalone/keys.h"
#include "tools/mad/local.h"
#include "trap/registers.h"

/* The local port queries nodes. What the node does not give stays zero, as all does if it is not
 * NVIDIA's. */
void tg_read_figures(struct tg_local *local, const struct tg_keys *keys, const struct tg_port *port,
		     struct tg_figures *figures);

#endif
