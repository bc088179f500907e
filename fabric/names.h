/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What people call a node, from the forms that its description usually has. */
#ifndef FABRIC_NAMES_H
#define FABRIC_NAMES_H

#include <stddef.h>

#include "fabric/port.h"

/* The length of the host name that a name begins with; 0 for a switch, or a maker's description. */
size_t tg_host_name_length(const struct tg_port *port);

/*
 * "leaf1" for "MF0;leaf1:MQM8700/U1", "core/L02" for "MF0;core:CS8500/L02/U1", and "gpu7 HCA-1" for
 * "gpu7.example.org HCA-1". Any other name stays, less its trailing blanks.
 */
void tg_short_name(char short_name[TG_NAME_SIZE], const char *name);

/* What every form of a name begins with, in lower case, as the key of an index. g_free() it. */
char *tg_name_stem(const char *name);

/* A key for the same index, which is no name's. */
char *tg_guid_stem(uint64_t guid);

#endif
