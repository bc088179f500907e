/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Dumps and plans that the command line names. After a mistake, none of these returns. */
#ifndef TOOLS_CLI_INPUT_H
#define TOOLS_CLI_INPUT_H

#include "plan/dump.h"
#include "plan/plan.h"

/* A pipe will do, and "-" is standard input. */
struct tg_subnet *tg_read_dump(struct tg_dump dump);

/* NULL if `paths` is. Problems that are not fatal are left to the caller. */
struct tg_plan *tg_read_plan(char *const *paths);

/* Gives the nodes their names from the node name map, which is loaded. */
void tg_rename_nodes(struct tg_subnet *subnet);

#endif
