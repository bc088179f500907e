/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Finds the width and speed of the links whose training the inventory lacks. They come from the SM,
 * or from the port itself if the SM has not read the extended speeds.
 */
#ifndef CORE_LINK_QUERY_H
#define CORE_LINK_QUERY_H

#include "core/state.h"

/* For any thread, once a link may have become Active. */
void tg_link_queries_want(struct tg_core *core);

/* For the worker. Returns when it should run again. */
tg_time tg_link_queries_run(struct tg_core *core);

#endif
