/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the operator is shown of OpenSM itself, of the other SMs and of the subscribers. */
#ifndef PLUGIN_STATUS_H
#define PLUGIN_STATUS_H

#include "plugin/state.h"

/* As `status` in struct tg_sm_ops, and `subscribers` in struct tg_report_ops. */
void tg_status_of_sm(void *plugin, struct tg_status *status);
size_t tg_status_subscribers(void *plugin, uint32_t *cursor, struct tg_subscriber_record *rows,
			     size_t room);

#endif
