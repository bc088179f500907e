// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/strict/links.h"

#include <err.h>

#include "sim/strict/ibsim.h"
#include "sim/strict/traps.h"

static gint64 training_time = 100 * G_TIME_SPAN_MILLISECOND;
static GQueue training; /* one end of each link, by training_since */

void tg_links_set_training_time(gint64 time)
{
	training_time = time;
}

static void tell_ends(struct tg_sim_port *port, gint64 now)
{
	tg_traps_link_changed(port->node, now);
	tg_traps_link_changed(port->peer->node, now);
}

static void stop_training(struct tg_sim_port *port)
{
	if (!port->training_since)
		return;
	port->training_since = port->peer->training_since = 0;
	if (!g_queue_remove(&training, port))
		g_queue_remove(&training, port->peer);
}

static void take_down(struct tg_sim_port *port, bool quiet, gint64 now)
{
	stop_training(port);
	if (port->state == TG_DOWN)
		return;
	port->state = port->peer->state = TG_DOWN;
	port->held.link_downed++;
	port->peer->held.link_downed++;
	warnx("link down at \"%s\"[%u]", port->node->name, port->number);
	warnx("link down at \"%s\"[%u]", port->peer->node->name, port->peer->number);
	tg_ibsim_console("Unlink \"%s\"[%u]", port->node->name, port->number);
	if (quiet)
		tg_ibsim_drop_traps();
	else
		tell_ends(port, now);
}

static void bring_up(struct tg_sim_port *port, gint64 now)
{
	stop_training(port);
	port->state = port->peer->state = TG_INIT;
	tg_ibsim_console("Link \"%s\"[%u] \"%s\"[%u]", port->node->name, port->number,
			 port->peer->node->name, port->peer->number);
	tell_ends(port, now);
}

gint64 tg_links_finish_training(gint64 now)
{
	struct tg_sim_port *port;

	while ((port = g_queue_peek_head(&training))) {
		if (now < port->training_since + training_time)
			return port->training_since + training_time;
		bring_up(port, now);
	}
	return TG_NEVER;
}

static bool polls(const struct tg_sim_port *port)
{
	return port && !port->node->off && !port->held.disabled;
}

void tg_link_restart(struct tg_sim_port *port, gint64 now)
{
	take_down(port, false, now);
	if (!polls(port) || !polls(port->peer))
		return;
	port->training_since = port->peer->training_since = now;
	g_queue_push_tail(&training, port);
}

void tg_link_plug(struct tg_sim_port *port, struct tg_sim_port *peer, gint64 now)
{
	port->peer = peer;
	peer->peer = port;
	tg_link_restart(port, now);
}

void tg_link_unplug(struct tg_sim_port *port, bool quiet, gint64 now)
{
	struct tg_sim_port *peer = port->peer;

	take_down(port, quiet, now);
	port->last_peer = peer;
	peer->last_peer = port;
	port->peer = peer->peer = NULL;
}

void tg_link_set_physical_state(struct tg_sim_port *port, enum tg_physical_state state, gint64 now)
{
	port->held.disabled = state == TG_DISABLED;
	if (port->training_since && !port->held.disabled)
		port->restarts++;
	tg_link_restart(port, now);
}
