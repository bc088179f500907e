/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Rows of the table of ports, and the search for a port by its name. For our own threads. */
#ifndef CORE_PORTS_H
#define CORE_PORTS_H

#include "core/state.h"

/* As `ports` and `find` in struct tg_backend. */
size_t tg_ports_list(void *core, uint32_t *cursor, struct tg_record *rows, size_t room);
size_t tg_ports_find(void *core, const struct tg_port_spec *spec, struct tg_record *rows,
		     size_t room);

#endif
