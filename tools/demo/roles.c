// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/demo/roles.h"

#include <inttypes.h>
#include <string.h>

#include "tools/cli/message.h"

/* ibsim drops a packet after 16. */
#define MAX_HOPS 15

/* Sets `*port` to the first of the node's ports that fits best. */
static enum tg_match match_node(struct tg_port_spec spec, struct tg_sim_node *node,
				struct tg_sim_port **port)
{
	const bool by_id = g_ascii_strcasecmp(spec.name, node->id) == 0;
	enum tg_match best = TG_MATCH_NONE;

	spec.port = TG_ANY_PORT;
	for (unsigned int number = 1; number <= node->last_port; number++) {
		const struct tg_port end = tg_sim_end(&node->ports[number]);
		const enum tg_match match =
			by_id ? TG_MATCH_NUMBER : tg_port_spec_match(&spec, &end);

		if (match > best || (match == best && best && !(*port)->peer)) {
			best = match;
			*port = &node->ports[number];
		}
	}
	return best;
}

static struct tg_sim_port *find(const struct tg_fabric *fabric, const struct tg_port_spec *spec)
{
	struct tg_sim_port *found = NULL, *port = NULL;
	enum tg_match best = TG_MATCH_SHORT;
	unsigned int count = 0;

	for (unsigned int i = 0; i < fabric->nodes->len; i++) {
		const enum tg_match match = match_node(*spec, fabric->nodes->pdata[i], &port);

		if (match < best)
			continue;
		count = match > best ? 1 : count + 1;
		best = match;
		found = port;
	}
	if (!found)
		tg_die("the dump has no node '%s'", spec->name);
	if (count > 1)
		tg_die("'%s' fits %u nodes; name one by its GUID, such as 0x%016" PRIx64,
		       spec->name, count, found->node->guid);
	return found;
}

static struct tg_sim_port *find_cable(const struct tg_fabric *fabric, const char *text)
{
	struct tg_port_spec spec;
	const char *mistake = tg_port_spec_parse(&spec, text, strlen(text));
	struct tg_sim_port *port;

	if (mistake)
		tg_die("'%s': %s", text, mistake);
	if (spec.last_port > spec.port && spec.port != TG_ANY_PORT)
		tg_die("'%s': name one port; --port may be repeated", text);
	port = find(fabric, &spec);
	if (spec.port > (int)port->node->last_port)
		tg_die("'%s': the node's last port is %u", text, port->node->last_port);
	if (spec.port != TG_ANY_PORT)
		port = &port->node->ports[spec.port];
	if (!port->peer)
		tg_die("'%s' has no cable", text);
	return port;
}

static struct tg_sim_port *default_sm(struct tg_roles *roles, const struct tg_fabric *fabric)
{
	struct tg_sim_port *origin = NULL, *host = NULL, *any = NULL;

	for (unsigned int i = 0; i < fabric->nodes->len; i++) {
		struct tg_sim_node *node = fabric->nodes->pdata[i];

		for (struct tg_sim_port *port = node->ports + 1;
		     port <= node->ports + node->last_port; port++) {
			if (!port->peer)
				continue;
			if (node->guid == fabric->origin_node &&
			    (!origin || port->guid == fabric->origin_port))
				origin = port;
			if (!host && node->kind == TG_SIM_HOST)
				host = port;
			if (!any)
				any = port;
		}
	}
	roles->sm_reason = origin ? "where the dump was initiated" : "since --sm names no other";
	if (origin)
		return origin;
	return host ? host : any;
}

static bool can_attach(const struct tg_sim_port *port)
{
	return port->node->kind == TG_SIM_SWITCH || port->number == 1;
}

/* Exchanges the places of a host's port and its port 1, the only one where ibsim runs a program. */
static void move_to_port_1(struct tg_sim_port *port, GPtrArray *chosen)
{
	struct tg_sim_port *first = &port->node->ports[1];
	const struct tg_sim_port was_first = *first;

	if (can_attach(port))
		return;
	*first = *port;
	*port = was_first;
	port->number = first->number;
	first->number = 1;
	first->peer->peer = first;
	if (port->peer)
		port->peer->peer = port;
	for (unsigned int i = 0; i < chosen->len; i++)
		if (chosen->pdata[i] == port || chosen->pdata[i] == first)
			chosen->pdata[i] = chosen->pdata[i] == port ? first : port;
}

/* The nodes that the SM reaches, nearest first. Sets their `hops`. */
static GPtrArray *explore(struct tg_sim_node *sm)
{
	GPtrArray *order = g_ptr_array_new();

	g_ptr_array_add(order, sm);
	sm->hops = 1;
	for (unsigned int i = 0; i < order->len; i++) {
		const struct tg_sim_node *node = order->pdata[i];
		const unsigned int exits =
			node->kind == TG_SIM_SWITCH ? node->last_port : node == sm;

		for (unsigned int number = 1; number <= exits; number++) {
			const struct tg_sim_port *peer = node->ports[number].peer;

			if (!peer || peer->node->hops)
				continue;
			peer->node->hops = node->hops + 1;
			g_ptr_array_add(order, peer->node);
		}
	}
	return order;
}

static bool babbles(const struct tg_roles *roles, const struct tg_sim_port *port)
{
	return g_ptr_array_find(roles->ports, port, NULL) ||
	       g_ptr_array_find(roles->ports, port->peer, NULL);
}

/* Adds one cable of the switch, to another switch or else to a host. */
static bool add_one(struct tg_roles *roles, struct tg_sim_node *node, bool to_switch)
{
	for (unsigned int number = 1; number <= node->last_port; number++) {
		struct tg_sim_port *port = &node->ports[number];

		if (port->peer && port->peer->node != roles->sm && !babbles(roles, port) &&
		    (port->peer->node->kind == TG_SIM_SWITCH) == to_switch) {
			g_ptr_array_add(roles->ports, port);
			return true;
		}
	}
	return false;
}

/* Goes round the switches, the farthest first, for an uplink and a host's link from each. */
static void add_ports(struct tg_roles *roles, const GPtrArray *order, unsigned int count)
{
	for (bool added = true; added;) {
		added = false;
		for (unsigned int i = order->len; i-- > 0;) {
			struct tg_sim_node *node = order->pdata[i];

			if (node->kind != TG_SIM_SWITCH)
				continue;
			added |= roles->ports->len < count && add_one(roles, node, true);
			added |= roles->ports->len < count && add_one(roles, node, false);
		}
	}
}

static void add_default_ports(struct tg_roles *roles, const GPtrArray *order, unsigned int count)
{
	struct tg_sim_port *own = tg_sim_first_cable(roles->sm);
	const unsigned int wanted = count ? count : 3;

	if (!count && roles->ports->len)
		return;
	add_ports(roles, order, count ? count : wanted - 1);
	/* It comes last, since stock OpenSM hears nothing after it. */
	if (roles->ports->len < wanted && !babbles(roles, own))
		g_ptr_array_add(roles->ports, own->peer);
	if (roles->ports->len < count)
		tg_die("--ports %u: the SM reaches only %u cables", count, roles->ports->len);
}

/* A host passes nothing on, so its other ports may lead to other subnets. */
static bool is_reached(const struct tg_roles *roles, const struct tg_sim_port *port)
{
	const struct tg_sim_port *ends[] = { port, port->peer };

	for (int i = 0; port->peer && i < 2; i++)
		if (ends[i]->node->hops && (ends[i]->node->kind == TG_SIM_SWITCH ||
					    (ends[i]->node == roles->sm && ends[i]->number == 1)))
			return true;
	return false;
}

/* On the nearest host that has no cable that babbles, or else on the SM's neighbour. */
static struct tg_sim_port *choose_listener(const struct tg_roles *roles, const GPtrArray *order)
{
	for (unsigned int i = 1; i < order->len; i++) {
		struct tg_sim_node *node = order->pdata[i];
		struct tg_sim_port *found = NULL;
		bool quiet = node->kind == TG_SIM_HOST;

		for (unsigned int number = node->last_port; quiet && number; number--) {
			struct tg_sim_port *port = &node->ports[number];

			found = is_reached(roles, port) ? port : found;
			quiet = !port->peer || !babbles(roles, port);
		}
		if (quiet && found)
			return found;
	}
	return tg_sim_first_cable(roles->sm)->peer;
}

static void add_named(struct tg_roles *roles, const struct tg_fabric *fabric, char *const *named)
{
	for (; named && *named; named++) {
		struct tg_sim_port *port = find_cable(fabric, *named);

		if (!babbles(roles, port))
			g_ptr_array_add(roles->ports, port);
	}
}

static void check_named(const struct tg_roles *roles)
{
	for (unsigned int i = 0; i < roles->ports->len; i++) {
		const struct tg_sim_port *port = roles->ports->pdata[i];

		if (!is_reached(roles, port))
			tg_die("no cables lead from the SM to %s/%u", port->node->id, port->label);
	}
}

/* A port that needs a host's port 1 gets it, unless that is taken. Then its other end babbles. */
static void make_senders(struct tg_roles *roles)
{
	for (unsigned int i = 0; i < roles->ports->len; i++) {
		struct tg_sim_port *port = roles->ports->pdata[i];
		const struct tg_sim_node *node = port->node;

		if (node != roles->sm && node != roles->listener &&
		    !g_ptr_array_find(roles->ports, &node->ports[1], NULL)) {
			move_to_port_1(port, roles->ports);
		} else if (!can_attach(port)) {
			tg_note("ibsim sends from one port of a host, so the other end of %s/%u babbles",
				node->id, port->label);
			roles->ports->pdata[i] = port->peer;
		}
	}
}

void tg_roles_choose(struct tg_roles *roles, struct tg_fabric *fabric, const char *sm,
		     char *const *named, unsigned int count)
{
	g_autoptr(GPtrArray) order = NULL;
	const struct tg_sim_node *farthest;
	struct tg_sim_port *sm_port, *listener;

	*roles = (struct tg_roles){ .ports = g_ptr_array_new(), .sm_reason = "as --sm says" };
	sm_port = sm ? find_cable(fabric, sm) : default_sm(roles, fabric);
	roles->sm = sm_port->node;
	add_named(roles, fabric, named);
	move_to_port_1(sm_port, roles->ports);
	order = explore(roles->sm);
	farthest = order->pdata[order->len - 1];
	if (farthest->hops - 1 > MAX_HOPS)
		tg_die("a node is %u hops from the SM: ibsim's limit is %d", farthest->hops - 1,
		       MAX_HOPS);
	check_named(roles);
	add_default_ports(roles, order, count);
	listener = choose_listener(roles, order);
	roles->listener = listener->node;
	move_to_port_1(listener, roles->ports);
	make_senders(roles);
}
