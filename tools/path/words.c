// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The phrases that the tables and the verdicts of `path` share. */
#include <inttypes.h>

#include "tools/path/path.h"
#include "tools/print/rows.h"

struct tg_text tg_count_text(uint64_t count, const char *thing)
{
	return tg_text("%" PRIu64 " %s%s", count, thing,
		       count == 1		     ? "" :
		       g_str_has_suffix(thing, "ch") ? "es" :
						       "s");
}

struct tg_text tg_path_port_text(const struct tg_subnet_port *port)
{
	const struct tg_port described = tg_subnet_describe(port);

	return tg_short_port_text(&described);
}

struct tg_text tg_path_cable_text(const struct tg_subnet_port *port)
{
	return tg_text("%s <-> %s", tg_path_port_text(port).str, tg_path_port_text(port->peer).str);
}

struct tg_text tg_path_health_text(const struct tg_job *job, const struct tg_subnet_port *port)
{
	const struct tg_record *row = tg_path_row(job, port);
	const enum tg_result health = tg_path_health(job, port);
	const struct tg_text notes =
		row ? tg_row_notes(row, tg_short_port_text) : tg_text("%s", "");
	struct tg_text text = { "" };

	if (health != TG_RESULT_BAD)
		text = tg_text(health ? "unread: a port does not answer" : "sound");
	else if (row && MAX(row->end.state, row->peer.state) >= TG_NOISY)
		text = tg_text("%s", tg_state_name(MAX(row->end.state, row->peer.state)));
	else if (port->state != TG_PORT_ACTIVE && !(row && row->causes >> TG_CAUSE_DOWN & 1))
		text = tg_text(port->state == TG_PORT_DOWN ? "down" : "not Active");
	if (*notes.str)
		tg_text_add(&text, ", ", "%s", notes.str);
	return text;
}

struct tg_text tg_route_end_text(const struct tg_traced_route *route)
{
	const struct tg_subnet_port *last = route->exits[route->count - 1];
	const struct tg_port at = tg_subnet_describe(last->peer);

	switch (route->end) {
	case TG_ROUTE_UNREAD:
		return tg_text("goes on from %s, whose table could not be read",
			       tg_node_text(&at).str);
	case TG_ROUTE_NO_ENTRY:
		return tg_text("ends at %s, which has no route to LID %u", tg_node_text(&at).str,
			       route->lid);
	case TG_ROUTE_LINK_DOWN:
		return tg_text("ends at %s, whose link is not Active", tg_path_port_text(last).str);
	case TG_ROUTE_ASTRAY:
		return at.type == TG_NODE_SWITCH ?
			       tg_text("runs in a circle") :
			       tg_text("leads to %s instead", tg_node_text(&at).str);
	default:
		return tg_text("arrives");
	}
}

struct tg_text tg_trouble_place_text(const struct tg_trouble *trouble)
{
	const unsigned int first = trouble->ends[1].type == TG_NODE_HOST;
	struct tg_text text = tg_short_port_text(&trouble->ends[first]);

	if (tg_trouble_is_switch(trouble))
		return tg_text("the switch %s", tg_short_node_text(trouble->ends).str);
	if (trouble->ends[1].id.guid)
		tg_text_add(&text, " <-> ", "%s", tg_short_port_text(&trouble->ends[!first]).str);
	return text;
}

struct tg_text tg_trouble_kinds_text(const struct tg_trouble *trouble)
{
	const unsigned int implied =
		trouble->kinds & (1 << TG_CAUSE_DOWN | 1 << TG_CAUSE_FLAPPING) ?
			1 << TG_TROUBLE_LOSS :
			0;
	struct tg_text text = { "" };

	for (unsigned int kind = 0; kind < TG_TROUBLE_KINDS; kind++)
		if ((trouble->kinds & ~implied) >> kind & 1)
			tg_text_add(&text, ", ", "%s",
				    kind == TG_TROUBLE_LOSS    ? "lost its link" :
				    kind == TG_TROUBLE_CUT_OFF ? "cut off" :
								 tg_trouble_name(kind));
	return text;
}
