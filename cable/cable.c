// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "cable/cable.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

enum tg_state tg_cable_state(const struct tg_cable *cable, unsigned int side)
{
	const struct tg_meter *meter = cable->ends[side].meter;

	if (tg_cable_seen(cable) == TG_OFF)
		return TG_DISABLED;
	if (cable->admin && cable->admin->held && cable->admin->subject == side)
		return TG_HELD;
	if (cable->health && cable->health->hold && cable->health->subject == side)
		return TG_HELD;
	return meter ? meter->state : TG_QUIET;
}

unsigned int tg_cable_causes(const struct tg_cable *cable)
{
	unsigned int causes = 0;

	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		causes |= tg_cable_has(cable, cause) << cause;
	return causes;
}

const char *tg_state_name(unsigned int state)
{
	static const char *const names[TG_STATES] = { "quiet", "active", "noisy", "held",
						      "disabled" };

	return state < TG_STATES ? names[state] : NULL;
}

void tg_end_read(const struct tg_end *end, struct tg_port *port)
{
	*port = (struct tg_port){ .id = end->id,
				  .node_guid = end->node_guid,
				  .lid = end->lid,
				  .lmc = end->lmc,
				  .type = end->type };
	g_strlcpy(port->name, end->name ?: "", sizeof(port->name));
}

void tg_end_update(struct tg_end *end, const struct tg_port *port)
{
	end->node_guid = port->node_guid ?: end->node_guid;
	/* Without the node's GUID, its type is only inferred. */
	if (port->node_guid || !end->type)
		end->type = port->type;
	if (port->lid) {
		end->lid = port->lid;
		end->lmc = port->lmc;
	}
	if (port->name[0] && g_strcmp0(port->name, end->name)) {
		free(end->name);
		end->name = strdup(port->name);
	}
}
