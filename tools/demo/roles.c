// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Chooses a rehearsal's SM, its subscriber and the ports that babble or flap. */
#include <inttypes.h>

#include "tools/cli/message.h"
#include "tools/demo/fabric.h"

/* ibsim drops a packet after 16. */
#define MAX_HOPS 15

/* Returns the first port with a cable, of the one node that matches best. */
static struct tg_sim_port *find(struct tg_port_spec spec)
{
	struct tg_sim_port *found = NULL;
	enum tg_match best = TG_MATCH_SHORT;
	unsigned int count = 0;

	for (struct tg_sim_port *port = tg_sim.ports; port; port = port->next) {
		const struct tg_port end = tg_sim_end(port);
		const bool by_id = g_ascii_strcasecmp(spec.name, port->node->id) == 0;
		const enum tg_match match =
			by_id ? TG_MATCH_NUMBER : tg_port_spec_match_node(&spec, &end);
		const bool same_node = found && found->node == port->node;

		if (match < best || (match == best && same_node && found->peer))
			continue;
		count = match > best ? 1 : count + !same_node;
		best = match;
		found = port;
	}
	if (!found)
		tg_die("the dump has no node '%s'", spec.name);
	if (count > 1)
		tg_die("'%s' fits %u nodes; name one by its GUID, such as 0x%016" PRIx64, spec.name,
		       count, found->node->guid);
	return found;
}

static struct tg_sim_port *find_labelled(const struct tg_port_spec *spec)
{
	struct tg_sim_port *found = NULL;

	for (struct tg_sim_port *port = tg_sim.ports; port; port = port->next) {
		const struct tg_port end = tg_sim_end(port);

		if (!tg_port_spec_match(spec, &end))
			continue;
		if (found)
			tg_die("'%s' fits several nodes; name one by its GUID", spec->name);
		found = port;
	}
	if (!found) {
		const struct tg_port node = tg_sim_end(find(*spec));

		tg_die("'%s%s': %s", spec->name, tg_port_spec_ending(spec).str,
		       tg_port_spec_label_mistake(&node));
	}
	return found;
}

static struct tg_sim_port *find_numbered(const struct tg_port_spec *spec, const char *text)
{
	struct tg_sim_port *port = find(*spec);

	if (spec->port > (int)port->node->last_port)
		tg_die("'%s': the node's last port is %u", text, port->node->last_port);
	return spec->port == TG_ANY_PORT ? port : &port->node->ports[spec->port];
}

static struct tg_sim_port *find_cable(const char *text)
{
	struct tg_port_spec spec;
	const char *mistake = tg_port_spec_parse(&spec, text, strlen(text));
	struct tg_sim_port *port;

	if (mistake)
		tg_die("'%s': %s", text, mistake);
	if (spec.last_port > spec.port && spec.port != TG_ANY_PORT)
		tg_die("'%s': name one port; --port may be repeated", text);
	port = *spec.cage ? find_labelled(&spec) : find_numbered(&spec, text);
	if (!port->peer)
		tg_die("'%s' has no cable", text);
	return port;
}

/* Where the dump was initiated, or else the first host, or else the first node. */
static struct tg_sim_port *default_sm(void)
{
	struct tg_sim_port *origin = NULL, *first = NULL;

	for (struct tg_sim_port *port = tg_sim.ports; port; port = port->next) {
		if (port->peer && port->node->guid == tg_sim.origin_node &&
		    (!origin || port->guid == tg_sim.origin_port))
			origin = port;
		if (port->peer && (!first || (first->node->kind != TG_SIM_HOST &&
					      port->node->kind == TG_SIM_HOST)))
			first = port;
	}
	tg_sim.sm_reason = origin ? "where the dump was initiated" : "since --sm names no other";
	return origin ?: first;
}

static bool can_attach(const struct tg_sim_port *port)
{
	return port->node->kind == TG_SIM_SWITCH || port->number == 1;
}

/* ibsim runs a program only on port 1 of a host, so the cable changes places with that port's. */
static void move_to_port_1(struct tg_sim_port *port)
{
	if (!can_attach(port)) {
		port->node->ports[1].number = port->number;
		port->number = 1;
	}
}

/* A host passes nothing on, so its other ports may lead to other subnets. */
static bool forwards(const struct tg_sim_port *port)
{
	return port->node->hops && (port->node->kind == TG_SIM_SWITCH || port == tg_sim.sm);
}

static bool is_reached(const struct tg_sim_port *port)
{
	return port->peer && (forwards(port) || forwards(port->peer));
}

/* The nodes that the SM reaches, nearest first. Sets their `hops`. */
static GPtrArray *explore(void)
{
	GPtrArray *order = g_ptr_array_new();

	g_ptr_array_add(order, tg_sim.sm->node);
	tg_sim.sm->node->hops = 1;
	for (unsigned int i = 0; i < order->len; i++) {
		struct tg_sim_node *node = order->pdata[i];

		tg_for_each_port (port, node) {
			if (port->peer && !port->peer->node->hops && forwards(port)) {
				port->peer->node->hops = node->hops + 1;
				g_ptr_array_add(order, port->peer->node);
			}
		}
	}
	return order;
}

static bool babbles(const struct tg_sim_port *port)
{
	return g_ptr_array_find(tg_sim.bad_ports, port, NULL) ||
	       g_ptr_array_find(tg_sim.bad_ports, port->peer, NULL);
}

/* Adds one cable of a switch, to another switch or else to a host. */
static void add_one(struct tg_sim_node *node, bool to_switch)
{
	tg_for_each_port (port, node) {
		if (port->peer && port->peer->node != tg_sim.sm->node && !babbles(port) &&
		    (port->peer->node->kind == TG_SIM_SWITCH) == to_switch) {
			g_ptr_array_add(tg_sim.bad_ports, port);
			return;
		}
	}
}

/* Goes round the switches, the farthest first, for an uplink and a host's link from each. */
static void add_ports(const GPtrArray *order, unsigned int count)
{
	for (unsigned int round = 0; round < count; round++) {
		for (unsigned int i = order->len; i-- > 0;) {
			struct tg_sim_node *node = order->pdata[i];

			if (node->kind == TG_SIM_SWITCH && tg_sim.bad_ports->len < count)
				add_one(node, true);
			if (node->kind == TG_SIM_SWITCH && tg_sim.bad_ports->len < count)
				add_one(node, false);
		}
	}
}

static void add_default_ports(const GPtrArray *order, unsigned int count)
{
	const unsigned int wanted = count ? count : 3;

	if (!count && tg_sim.bad_ports->len)
		return;
	add_ports(order, count ? count : wanted - 1);
	/* It comes last, since stock OpenSM hears nothing after it. */
	if (tg_sim.bad_ports->len < wanted && !babbles(tg_sim.sm))
		g_ptr_array_add(tg_sim.bad_ports, tg_sim.sm->peer);
	if (tg_sim.bad_ports->len < count)
		tg_die("--ports %u: the SM reaches only %u cables", count, tg_sim.bad_ports->len);
}

/* On the nearest host that has no cable that babbles, or else on the SM's neighbour. */
static struct tg_sim_port *choose_listener(const GPtrArray *order)
{
	for (unsigned int i = 1; i < order->len; i++) {
		struct tg_sim_node *node = order->pdata[i];
		struct tg_sim_port *found = NULL;
		bool quiet = node->kind == TG_SIM_HOST;

		tg_for_each_port (port, node) {
			found = !found && is_reached(port) ? port : found;
			quiet &= !port->peer || !babbles(port);
		}
		if (quiet && found)
			return found;
	}
	return tg_sim.sm->peer;
}

static void add_named(char *const *named)
{
	for (; named && *named; named++) {
		struct tg_sim_port *port = find_cable(*named);

		if (!is_reached(port))
			tg_die("no cables lead from the SM to %s/%u", port->node->id, port->label);
		if (!babbles(port))
			g_ptr_array_add(tg_sim.bad_ports, port);
	}
}

/* A port that needs a host's port 1 gets it, unless that is taken. Then its other end babbles. */
static void make_senders(void)
{
	for (unsigned int i = 0; i < tg_sim.bad_ports->len; i++) {
		struct tg_sim_port *port = tg_sim.bad_ports->pdata[i];
		const struct tg_sim_node *node = port->node;

		if (node != tg_sim.sm->node && node != tg_sim.listener->node &&
		    node->ports[1].number == 1 &&
		    !g_ptr_array_find(tg_sim.bad_ports, &node->ports[1], NULL)) {
			move_to_port_1(port);
		} else if (!can_attach(port)) {
			tg_note("ibsim sends from one port of a host, so the other end of %s/%u babbles",
				node->id, port->label);
			tg_sim.bad_ports->pdata[i] = port->peer;
		}
	}
}

void tg_sim_choose_roles(const char *sm, char *const *named, unsigned int count)
{
	g_autoptr(GPtrArray) order = NULL;
	unsigned int hops;

	tg_sim.bad_ports = g_ptr_array_new();
	tg_sim.sm_reason = "as --sm says";
	tg_sim.sm = sm ? find_cable(sm) : default_sm();
	order = explore();
	hops = ((struct tg_sim_node *)order->pdata[order->len - 1])->hops - 1;
	if (hops > MAX_HOPS)
		tg_die("a node is %u hops from the SM: ibsim's limit is %d", hops, MAX_HOPS);
	add_named(named);
	add_default_ports(order, count);
	tg_sim.listener = choose_listener(order);
	move_to_port_1(tg_sim.sm);
	move_to_port_1(tg_sim.listener);
	make_senders();
}
