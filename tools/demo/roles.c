// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/demo/roles.h"

#include <inttypes.h>
#include <string.h>

#include "config/port-spec.h"
#include "tools/cli/command.h"
#include "tools/print/writer.h"

/* ibsim drops a packet after 16. */
#define MAX_HOPS 15

char *tg_cast_label(const struct tg_fabric *fabric, const struct tg_sim_node *node)
{
	for (unsigned int i = 0; i < fabric->nodes->len; i++) {
		const struct tg_sim_node *other = fabric->nodes->pdata[i];

		if (other != node && strcmp(other->name, node->name) == 0)
			return g_strdup_printf("0x%016" PRIx64, node->guid);
	}
	return tg_safe_text(node->name);
}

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
	g_autofree char *name = tg_safe_text(spec->name);
	struct tg_sim_port *found = NULL, *port = NULL;
	enum tg_match best = TG_MATCH_FIRST_WORD;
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
		tg_fail("the dump has no node '%s'", name);
	else if (count > 1)
		tg_fail("'%s' fits %u nodes; name one by its GUID, such as 0x%016" PRIx64, name,
			count, found->node->guid);
	return count == 1 ? found : NULL;
}

static struct tg_sim_port *find_cable(const struct tg_fabric *fabric, const char *text)
{
	g_autofree char *typed = tg_safe_text(text);
	struct tg_port_spec spec;
	const char *mistake = tg_port_spec_parse(&spec, text, strlen(text));
	struct tg_sim_port *port = mistake ? NULL : find(fabric, &spec);

	if (mistake)
		tg_fail("'%s': %s", typed, mistake);
	if (!port)
		return NULL;
	if (spec.port > (int)port->node->last_port) {
		tg_fail("'%s': the node's last port is %u", typed, port->node->last_port);
		return NULL;
	}
	if (spec.port != TG_ANY_PORT)
		port = &port->node->ports[spec.port];
	if (!port->peer)
		tg_fail("'%s' has no cable", typed);
	return port->peer ? port : NULL;
}

static struct tg_sim_port *default_sm(struct tg_cast *cast, const struct tg_fabric *fabric)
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
	cast->why_there = origin ? "where the dump was initiated" : "for want of --sm";
	if (origin)
		return origin;
	return host ? host : any;
}

/* Exchanges the places of a host's port and its port 1, the only one where ibsim runs an SM. */
static void move_to_port_1(struct tg_sim_port *port, GPtrArray *chosen)
{
	struct tg_sim_port *first = &port->node->ports[1];
	const struct tg_sim_port was_first = *first;

	tg_note("ibsim runs an SM on port 1, so that and port %u of its host change places",
		port->number);
	first->peer = port->peer;
	first->lid = port->lid;
	first->peer->peer = first;
	port->peer = was_first.peer;
	port->lid = was_first.lid;
	if (port->peer)
		port->peer->peer = port;
	for (unsigned int i = 0; i < chosen->len; i++)
		if (chosen->pdata[i] == port || chosen->pdata[i] == first)
			chosen->pdata[i] = chosen->pdata[i] == port ? first : port;
}

/* The nodes that the SM reaches, nearest first. `hops` is by index, and counts from 1. */
static GPtrArray *explore(struct tg_sim_node *sm, unsigned int *hops)
{
	GPtrArray *order = g_ptr_array_new();

	g_ptr_array_add(order, sm);
	hops[sm->index] = 1;
	for (unsigned int i = 0; i < order->len; i++) {
		const struct tg_sim_node *node = order->pdata[i];
		const unsigned int exits =
			node->kind == TG_SIM_SWITCH ? node->last_port : node == sm;

		for (unsigned int number = 1; number <= exits; number++) {
			const struct tg_sim_port *peer = node->ports[number].peer;

			if (!peer || hops[peer->node->index])
				continue;
			hops[peer->node->index] = hops[node->index] + 1;
			g_ptr_array_add(order, peer->node);
		}
	}
	return order;
}

static bool babbles(const struct tg_cast *cast, const struct tg_sim_port *port)
{
	return g_ptr_array_find(cast->ports, port, NULL) ||
	       g_ptr_array_find(cast->ports, port->peer, NULL);
}

/* Adds one cable of the switch, to another switch or else to a host. */
static bool add_one(struct tg_cast *cast, struct tg_sim_node *node, bool to_switch)
{
	for (unsigned int number = 1; number <= node->last_port; number++) {
		struct tg_sim_port *port = &node->ports[number];

		if (port->peer && port->peer->node != cast->sm && !babbles(cast, port) &&
		    (port->peer->node->kind == TG_SIM_SWITCH) == to_switch) {
			g_ptr_array_add(cast->ports, port);
			return true;
		}
	}
	return false;
}

/* Goes round the switches, the farthest first, for an uplink and a host's link from each. */
static void add_ports(struct tg_cast *cast, const GPtrArray *order, unsigned int count)
{
	for (bool added = true; added;) {
		added = false;
		for (unsigned int i = order->len; i-- > 0;) {
			struct tg_sim_node *node = order->pdata[i];

			if (node->kind != TG_SIM_SWITCH)
				continue;
			added |= cast->ports->len < count && add_one(cast, node, true);
			added |= cast->ports->len < count && add_one(cast, node, false);
		}
	}
}

static bool fill(struct tg_cast *cast, const GPtrArray *order, unsigned int count)
{
	struct tg_sim_port *own = tg_sim_first_cable(cast->sm);
	const unsigned int wanted = count ? count : 3;

	if (!count && cast->ports->len)
		return true;
	add_ports(cast, order, count ? count : wanted - 1);
	/* It comes last, since stock OpenSM hears nothing after it. */
	if (cast->ports->len < wanted && !babbles(cast, own))
		g_ptr_array_add(cast->ports, own->peer);
	if (cast->ports->len < count)
		tg_fail("--ports %u: the SM reaches only %u cables", count, cast->ports->len);
	return cast->ports->len >= count;
}

/* The nearest host whose cable stays well, or else the SM's neighbour. */
static struct tg_sim_node *choose_listener(const struct tg_cast *cast, const GPtrArray *order)
{
	for (unsigned int i = 1; i < order->len; i++) {
		struct tg_sim_node *node = order->pdata[i];

		if (node->kind == TG_SIM_HOST && tg_sim_can_attach(node) &&
		    !babbles(cast, &node->ports[1]))
			return node;
	}
	return tg_sim_first_cable(cast->sm)->peer->node;
}

static bool add_named(struct tg_cast *cast, const struct tg_fabric *fabric, char *const *named)
{
	for (; named && *named; named++) {
		struct tg_sim_port *port = find_cable(fabric, *named);

		if (!port)
			return false;
		if (!babbles(cast, port))
			g_ptr_array_add(cast->ports, port);
	}
	return true;
}

static bool check_named(struct tg_cast *cast, const unsigned int *hops)
{
	for (unsigned int i = 0; i < cast->ports->len; i++) {
		const struct tg_sim_port *port = cast->ports->pdata[i];
		g_autofree char *id = tg_safe_text(port->node->id);

		if (!hops[port->node->index] || !hops[port->peer->node->index]) {
			tg_fail("no cables lead from the SM to %s/%u", id, port->number);
			return false;
		}
		if (port->node->kind != TG_SIM_SWITCH && port->number != 1) {
			tg_note("ibsim cannot send from %s/%u, so its cable's other end babbles",
				id, port->number);
			cast->ports->pdata[i] = port->peer;
		}
	}
	return true;
}

static bool complete(struct tg_cast *cast, unsigned int *hops, unsigned int count)
{
	g_autoptr(GPtrArray) order = explore(cast->sm, hops);
	const struct tg_sim_node *farthest = order->pdata[order->len - 1];

	if (hops[farthest->index] - 1 > MAX_HOPS) {
		tg_fail("a node is %u hops from the SM: ibsim's limit is %d",
			hops[farthest->index] - 1, MAX_HOPS);
		return false;
	}
	if (!check_named(cast, hops) || !fill(cast, order, count))
		return false;
	cast->listener = choose_listener(cast, order);
	return true;
}

bool tg_cast_choose(struct tg_cast *cast, struct tg_fabric *fabric, const char *sm,
		    char *const *named, unsigned int count)
{
	struct tg_sim_port *sm_port;
	unsigned int *hops;
	bool ok;

	*cast = (struct tg_cast){ .ports = g_ptr_array_new(), .why_there = "as --sm says" };
	sm_port = sm ? find_cable(fabric, sm) : default_sm(cast, fabric);
	if (!sm_port || !add_named(cast, fabric, named))
		return false;
	cast->sm = sm_port->node;
	if (cast->sm->kind != TG_SIM_SWITCH && sm_port->number != 1)
		move_to_port_1(sm_port, cast->ports);
	hops = g_new0(unsigned int, fabric->nodes->len);
	ok = complete(cast, hops, count);
	g_free(hops);
	return ok;
}
