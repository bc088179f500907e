/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What `trapguard ports` prints, besides JSON. */
#ifndef TOOLS_PRINT_PORTS_H
#define TOOLS_PRINT_PORTS_H

#include "tools/print/cables.h"

#define TG_NO_BAD_CABLE "No cable is known to be bad."

/* On a terminal it is made to fit. Anything else gets whole names, and no line is broken. */
void tg_ports_print(const struct tg_cable_list *list, bool guids);

/* Of a list that is not folded. */
void tg_ports_print_csv(const struct tg_cable_list *list);

/* "95 healthy cables are left out", or empty. They are not called so unless that is `confirmed`. */
struct tg_text tg_left_out_text(const struct tg_cable_list *list, bool confirmed);

#endif
