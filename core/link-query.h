/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Finds a link's width and speed, to judge its training and the errors that it has counted. They
 * come from the SM, or from the port itself if the SM has not read the extended speeds.
 */
#ifndef CORE_LINK_QUERY_H
#define CORE_LINK_QUERY_H

#include "core/state.h"

void tg_link_queries_init(struct tg_core *core);

/* For any thread. The reading has the node's GUID, and no training yet. False if too many wait. */
bool tg_link_query_add(struct tg_core *core, const struct tg_link_reading *reading);

/* Likewise: has the training of every link looked at. */
void tg_link_query_add_all(struct tg_core *core);

/* For the worker. Returns when it should run again. */
tg_time tg_link_queries_run(struct tg_core *core);

#endif
