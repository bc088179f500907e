/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Choosing, opening and closing a local port. */
#ifndef TOOLS_MAD_OPEN_H
#define TOOLS_MAD_OPEN_H

#include "tools/cli/options.h"
#include "tools/mad/local.h"

/* -C and -P, which choose the port that tg_local_open() opens. */
extern const struct tg_option_group tg_local_options;

/* Says why if it fails. */
bool tg_local_open(struct tg_local *port, const struct tg_local_user *user);

/* Has an open port receive Reports, for an on_report that is set afterwards. Says why if it fails.
 */
bool tg_local_listen(struct tg_local *port);

/* Requests still open are forgotten, without their callbacks. */
void tg_local_close(struct tg_local *port);

/* Reads port->state again. False unless the port has a LID and knows of an SM. */
bool tg_local_refresh(struct tg_local *port);

#endif
