/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the pages of `scan` and `report` open with: the verdict, the picture and the findings. */
#ifndef TOOLS_PAGE_PAGE_H
#define TOOLS_PAGE_PAGE_H

#include "tools/page/markup.h"
#include "tools/page/state.h"

/* Prints what is known of the past of the cable at this port. */
typedef void tg_past_fn(const void *data, const struct tg_port *port);

/* The state is complete. `past` may be NULL. */
void tg_page_print(const struct tg_fabric_state *state, tg_past_fn *past, const void *data);

#endif
