/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Reports on their way to standard output and to --exec, in order. They wait here for their node's
 * name or for a slow reader, so that neither holds up the answer to the SM.
 */
#ifndef TOOLS_LISTEN_PRINTER_H
#define TOOLS_LISTEN_PRINTER_H

#include "config/port-spec.h"
#include "tools/listen/names.h"

struct tg_printer {
	const struct tg_port_spec *from; /* the only ports to print, or NULL */
	uint64_t wanted; /* lines still to print */
	struct tg_names names;
	GQueue waiting;
	tg_time last_progress;
	int error; /* the errno that ended the output; EPIPE if the reader left */
};

bool tg_printer_is_full(const struct tg_printer *printer);
void tg_printer_add(struct tg_printer *printer, const struct tg_notice *notice);

/* Prints what can be printed without blocking. */
void tg_printer_run(struct tg_printer *printer);

/* Whether lines are waiting that may yet be printed. */
bool tg_printer_is_busy(const struct tg_printer *printer);

#endif
