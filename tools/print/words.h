/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Times, ports and events in words. Times are local; 0 gives a dash. */
#ifndef TOOLS_PRINT_WORDS_H
#define TOOLS_PRINT_WORDS_H

#include "tools/print/writer.h"

/* Since 1970. */
tg_time tg_wall_now(void);

struct tg_text tg_span_text(tg_time span); /* "42s", "3m20s", "5h07m" or "2d03h" */
struct tg_text tg_date_text(tg_time time); /* "2026-12-25 03:10:07" */
struct tg_text tg_clock_text(tg_time time); /* "03:10:07" if that is today, or else with its date */
struct tg_text tg_ago_text(tg_time time); /* "3m20s ago" */
struct tg_text tg_rate_text(double rate); /* "0", "0.25", "7.5" or "1200" */

/* As commands take a port: GUID/PORT, or NAME/PORT if it has a name; a dash for none. */
struct tg_text tg_guid_text(const struct tg_port *port);
struct tg_text tg_port_text(const struct tg_port *port);

/* The same in few columns: the short name, and the end of a GUID. */
struct tg_text tg_short_port_text(const struct tg_port *port);
struct tg_text tg_short_node_text(const struct tg_port *port);

/* The name, NAME@GUID if other nodes have it too, or else the GUID. */
struct tg_text tg_node_text(const struct tg_port *port);

/* NAME/PORT (GUID/PORT) */
struct tg_text tg_port_label(const struct tg_port *port);

/* "leaf1/5 <-> spine0/2" */
struct tg_text tg_cable_text(const struct tg_port *port, const struct tg_port *peer);

/* For each signal, its key, `colon` and its count. */
struct tg_text tg_counts_text(const uint64_t counts[TG_SIGNALS], const char *colon,
			      const char *separator);

/* The time, kind, cable, detail, who ordered it, and the counts. */
struct tg_text tg_event_text(const struct tg_event *event);

#endif
