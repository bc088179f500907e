/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The node name map on the command's side, which OpenSM need not share. */
#ifndef TOOLS_CLIENT_NAME_MAP_H
#define TOOLS_CLIENT_NAME_MAP_H

#include <jansson.h>

#include "config/port-spec.h"

/* Reads the file, or for NULL that of infiniband-diags if there is one. Only once. */
bool tg_map_load(const char *file);

/* Renames the item and its peer. */
void tg_map_rename(json_t *item);

/* The nodes whose names match best, each with node_guid and name, and how well they do. */
json_t *tg_map_find(const struct tg_port_spec *spec, enum tg_match *best);

#endif
