// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/panel.h"

#include "fabric/labels.h"

struct tg_text tg_cage_text(const struct tg_port *port)
{
	const struct tg_label label = tg_label_of(port);
	struct tg_text text = { "" };

	if (label.count)
		tg_text_add(&text, "", "cage %u", label.parts[0]);
	if (label.count && (port->panel == TG_PANEL_NDR || port->panel == TG_PANEL_NDR_SPLIT))
		tg_text_add(&text, ", ", "port %u", label.parts[1]);
	if (label.count && (port->panel == TG_PANEL_HDR_SPLIT || port->panel == TG_PANEL_NDR_SPLIT))
		tg_text_add(&text, ", ", "branch %u", label.parts[label.count - 1]);
	return text;
}

struct tg_text tg_labelled_text(struct tg_text name, const struct tg_port *port)
{
	if (tg_label_of(port).count > 1)
		tg_text_add(&name, " ", "(%s)", tg_label_text(port).str);
	return name;
}

bool tg_panel_is_in_doubt(const struct tg_port *port)
{
	return port->id.guid && port->type != TG_NODE_HOST && !port->panel;
}
