/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * The SMPs behind each reading and each Set of a port. OpenSM's topology may be out of date, so a
 * query reads every link on its path, and checks whose answer it got. Before it disables a link
 * between switches it does the same for the far end, by a path that does without the link.
 */
#ifndef CABLE_PORT_QUERY_H
#define CABLE_PORT_QUERY_H

#include "cable/tables.h"

/* When an administrative record is due, and a query is free for it. */
tg_time tg_port_queries_deadline(const struct tg_ledger *ledger);

/* Once that time has come, and for each answer. Both return whether `mad` is to be sent. */
bool tg_port_query_begin(struct tg_ledger *ledger, tg_time now, struct tg_mad *mad);
bool tg_port_query_answer(struct tg_ledger *ledger, struct tg_mad *mad, tg_time now);

#endif
