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
	if (cable->admin && cable->admin->state == TG_ADMIN_HELD && cable->admin->subject == side)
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

void tg_end_read(const struct tg_end *end, struct tg_port *port)
{
	*port = (struct tg_port){ .id = end->id,
				  .node_guid = end->node_guid,
				  .lid = end->lid,
				  .lmc = end->lmc,
				  .panel = end->panel,
				  .type = end->type };
	g_strlcpy(port->name, end->name ?: "", sizeof(port->name));
}

static void update_all_but_name(struct tg_end *end, const struct tg_port *port)
{
	end->node_guid = port->node_guid ?: end->node_guid;
	end->panel = port->panel ?: end->panel;
	/* Without the node's GUID, its type is only inferred. */
	if (port->node_guid || !end->type)
		end->type = port->type;
	if (port->lid) {
		end->lid = port->lid;
		end->lmc = port->lmc;
	}
}

void tg_end_update(struct tg_end *end, const struct tg_port *port)
{
	update_all_but_name(end, port);
	if (port->name[0] && g_strcmp0(port->name, end->name)) {
		free(end->name);
		end->name = strdup(port->name);
	}
}

static void overlay(struct tg_end *end, struct tg_port *port)
{
	if (end->id.guid && !tg_same_port(end->id, port->id))
		return;
	end->id = port->id;
	update_all_but_name(end, port);
	end->name = port->name[0] ? port->name : end->name;
}

struct tg_cable tg_cable_as_seen(const struct tg_cable *cable, struct tg_port_snapshot *snapshot)
{
	struct tg_cable seen = cable ? *cable : (struct tg_cable){ 0 };
	const unsigned int side = cable && tg_cable_side(cable, snapshot->port.id);

	overlay(&seen.ends[side], &snapshot->port);
	if (!tg_same_port(snapshot->port.id, snapshot->peer.id))
		overlay(&seen.ends[!side], &snapshot->peer);
	return seen;
}
