/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Rows of the table of ports, each updated from OpenSM's picture. For our own threads. */
#ifndef PLUGIN_SERVE_PORTS_H
#define PLUGIN_SERVE_PORTS_H

#include "plugin/core.h"

#include "config/port-spec.h"
#include "cable/record.h"

/* As `ports` and `find` in struct tg_backend. */
size_t tg_ports_list(struct tg_core *core, uint32_t *cursor, struct tg_record *rows, size_t room);
size_t tg_ports_find(struct tg_core *core, const struct tg_port_spec *spec, struct tg_record *rows,
		     size_t room);

#endif
