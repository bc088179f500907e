/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The node name map on the command's side, which OpenSM need not share. */
#ifndef TOOLS_CLI_NAME_MAP_H
#define TOOLS_CLI_NAME_MAP_H

#include "config/port-spec.h"
#include "tools/cli/options.h"

#define TG_MAP_OPTION \
	TG_VALUE("node-name-map", 0, &tg_map_file, "Take node names from this file", "FILE")

extern char *tg_map_file;

/* Reads the option's file, that of TRAPGUARD_NODE_NAME_MAP, or the usual one if any. Only once. */
bool tg_map_load(GError **error);

/* A node's name as the file has it, or NULL. */
const char *tg_map_name(uint64_t node_guid);

void tg_map_rename(struct tg_port *port);

/*
 * Adds to `nodes` the nodes whose names match best, and returns how well they do. A label is left
 * in the reading that has matched.
 */
enum tg_match tg_map_find(struct tg_port_spec *spec, GArray *nodes);

#endif
