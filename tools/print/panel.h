/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Where a port is on its switch's front panel, for whoever has to pull the plug. */
#ifndef TOOLS_PRINT_PANEL_H
#define TOOLS_PRINT_PANEL_H

#include "tools/print/writer.h"

#define TG_PANEL_CAUTION \
	"The label on its front panel may differ from the port's number, as with twin or split ports and on a modular switch."

/* "cage 12, port 2", or empty. */
struct tg_text tg_cage_text(const struct tg_port *port);

/* A port's name, and then its label if that differs from its number: "leaf1/24 (12/2)". */
struct tg_text tg_labelled_text(struct tg_text name, const struct tg_port *port);

/* Whether it is a switch's port, and its label is not known. */
bool tg_panel_is_in_doubt(const struct tg_port *port);

#endif
