/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Hosts by name, and lists of them as Slurm writes them. */
#ifndef TOOLS_PRINT_HOSTS_H
#define TOOLS_PRINT_HOSTS_H

#include "tools/print/words.h"

/* "gpu07" for each of that host's adapters; for any other node, as tg_node_text(). */
struct tg_text tg_host_text(const struct tg_port *port);

/* As strcmp(), but "gpu9" comes before "gpu10". */
int tg_host_order(const char *a, const char *b);

/* "gpu[01-04,07], login1", and in a long list "and 12 more". */
struct tg_text tg_hosts_text(const GPtrArray *names);

json_t *tg_texts_json(const GPtrArray *texts);

#endif
