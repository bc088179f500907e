// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The world's switches, hosts and cables, and the SMPs between them. */
#include "tests/unit/world.h"
#include "trap/wire.h"

#define AT_DATA 64 /* in a MAD */
#define AT_MTU 36 /* a field of PortInfo that a Set must carry over */

static bool is_on(struct world *world, struct tg_port_id at)
{
	return at.guid && !world->nodes[at.guid].away && !world_port(world, at)->disabled;
}

static bool is_up(struct world *world, struct tg_port_id at)
{
	return is_on(world, at) && is_on(world, world_port(world, at)->cable);
}

/* Trap 128. */
static void links_changed(struct world *world)
{
	bool sweep = !world->hears_128;

	each_port (at) {
		struct hardware_port *port = world_port(world, at);
		struct hardware *node = &world->nodes[at.guid];

		if (port->up == is_up(world, at))
			continue;
		port->up = !port->up;
		port->link_downed += !port->up && port->link_downed < UINT8_MAX;
		port->active = false;
		node->state_change = true;
		if (world->hears_128 && is_switch(at.guid) && node->configured &&
		    world_reach(world) >> at.guid & 1)
			sweep |= tg_core_trap_128(world->sm->core, at.guid) == TG_128_PASS;
	}
	if (sweep && world->sm)
		sm_ask_for_sweep(world->sm);
}

void world_plug(struct world *world, struct tg_port_id a, struct tg_port_id b)
{
	world_port(world, a)->cable = b;
	world_port(world, b)->cable = a;
	links_changed(world);
}

void world_unplug(struct world *world, struct tg_port_id at)
{
	world_port(world, world_port(world, at)->cable)->cable = AT(0, 0);
	world_port(world, at)->cable = AT(0, 0);
	links_changed(world);
}

void world_switch_port(struct world *world, struct tg_port_id at, bool off)
{
	world_port(world, at)->disabled = off;
	links_changed(world);
}

void world_power(struct world *world, enum node node, bool on)
{
	world->nodes[node].away = !on;
	world->nodes[node].configured = false;
	memset(world->nodes[node].table, TG_NO_PORT, TG_BLOCK);
	for (unsigned int number = 1; number < PORTS; number++) {
		world_port(world, AT(node, number))->disabled = false;
		memset(world_port(world, AT(node, number))->errors, 0,
		       sizeof(world->nodes->ports->errors));
	}
	links_changed(world);
}

unsigned int world_reach(struct world *world)
{
	unsigned int reach = 1 << SM_HOST;

	for (unsigned int before = 0; before != reach;) {
		before = reach;
		each_port (at)
			if (reach >> at.guid & 1 && is_up(world, at))
				reach |= 1 << world_port(world, at)->cable.guid;
	}
	return reach;
}

/* The port at which the route ends, if it leads anywhere. */
static struct tg_port_id follow(struct world *world, const struct tg_route *route)
{
	struct tg_port_id at = AT(SM_HOST, 1);

	for (unsigned int hop = 0; hop < route->length; hop++) {
		if ((hop && !is_switch(at.guid)) || !is_up(world, AT(at.guid, route->ports[hop])))
			return AT(NO_NODE, 0);
		at = world_port(world, AT(at.guid, route->ports[hop]))->cable;
	}
	return at;
}

struct tg_port_info world_port_info(struct world *world, struct tg_port_id at)
{
	const struct hardware_port *port = world_port(world, at);
	struct tg_port_info info = { { [AT_MTU] = 0x40 } };

	info.bytes[17] = info.bytes[19] = world->nodes[at.guid].configured;
	/* 4x or 1x, and QDR or DDR, of which all are enabled. */
	info.bytes[29] = 3;
	info.bytes[31] = port->narrow || world_port(world, port->cable)->narrow ? 1 : 2;
	info.bytes[31] *= !port->no_width && !world_port(world, port->cable)->no_width;
	info.bytes[35] = port->slow || world_port(world, port->cable)->slow ? 0x27 : 0x47;
	info.bytes[32] = port->active ? 4 : is_up(world, at) ? 2 : 1;
	info.bytes[33] = (port->disabled ? 3 : is_up(world, at) ? 5 : 2) << 4;
	return info;
}

static void set(struct world *world, uint64_t node, const struct tg_mad *mad)
{
	const unsigned int physical_state = mad->data[33] >> 4;

	if (mad->attribute == TG_LINEAR_TABLE) {
		g_assert_cmpuint(mad->modifier, ==, 0);
		memcpy(world->nodes[node].table, mad->data, TG_BLOCK);
	} else if (mad->attribute == TG_SWITCH_INFO) {
		world->nodes[node].state_change &= !tg_switch_info_has_change(mad->data);
	} else {
		g_assert_cmpuint(mad->data[AT_MTU], ==, 0x40);
		g_assert_true(physical_state == 2 || physical_state == 3);
		world_port(world, AT(node, mad->modifier))->sets++;
		world_switch_port(world, AT(node, mad->modifier), physical_state == 3);
	}
}

static void get(struct world *world, struct tg_port_id arrival, const struct tg_mad *mad,
		uint8_t *data)
{
	const struct hardware *node = &world->nodes[arrival.guid];

	if (mad->attribute == TG_LINEAR_TABLE) {
		memcpy(data, node->table, TG_BLOCK);
	} else if (mad->attribute == TG_SWITCH_INFO) {
		data[7] = world->tops_differ && mad->method == TG_SET;
		data[11] = node->state_change << 2;
	} else if (mad->attribute == TG_NODE_INFO) {
		tg_put_be(data + 20, 8, arrival.guid);
		data[36] = arrival.number;
	} else {
		*(struct tg_port_info *)data =
			world_port_info(world, AT(arrival.guid, mad->modifier));
	}
}

void world_count_errors(struct world *world, struct tg_port_id at, enum tg_error_kind kind,
			unsigned int errors)
{
	uint16_t *counter = &world_port(world, at)->errors[kind];

	*counter = MIN(*counter + errors, kind == TG_ERRORS_RECOVERY ? UINT8_MAX : UINT16_MAX);
}

static bool read_counters(struct world *world, const struct tg_mad *mad, uint8_t *data)
{
	struct hardware_port *port = world_port(world, AT(mad->lid, mad->data[1]));

	if (!(world_reach(world) >> mad->lid & 1) || world->nodes[mad->lid].silent ||
	    world->nodes[mad->lid].no_counters)
		return false;
	if (mad->attribute == TG_CLASS_PORT_INFO)
		return true;
	for (enum tg_error_kind kind = 0; mad->method == TG_SET && kind < TG_ERRORS_UNCORRECTABLE;
	     kind++)
		if (mad->data[3] >> (kind == TG_ERRORS_RECEIVE ? 3 : kind) & 1)
			port->errors[kind] = 0;
	data[1] = mad->data[1];
	tg_put_be(data + 4, 2, port->errors[TG_ERRORS_SYMBOL]);
	data[6] = port->errors[TG_ERRORS_RECOVERY];
	data[7] = port->link_downed;
	tg_put_be(data + 8, 2, port->errors[TG_ERRORS_RECEIVE]);
	return true;
}

static void land(struct world *world, struct flight *flight)
{
	const struct tg_port_id arrival = follow(world, &flight->mad.route);

	flight->lands_at = 0;
	if (flight->mad.mad_class == TG_PERFORMANCE_MAD) {
		flight->sm = read_counters(world, &flight->mad, flight->response + AT_DATA) ?
				     flight->sm :
				     NULL;
		return;
	}
	if (arrival.guid && flight->mad.method == TG_SET)
		set(world, arrival.guid, &flight->mad);
	if (arrival.guid && !world->nodes[arrival.guid].silent &&
	    follow(world, &flight->mad.route).guid)
		get(world, arrival, &flight->mad, flight->response + AT_DATA);
	else
		flight->sm = NULL;
}

/* Requests land in the order in which they were sent, even after the sender has given them up. */
void world_send(struct sm *sm, const struct tg_mad *mad, uint32_t tid)
{
	struct world *world = sm->world;
	struct flight *flight = g_new0(struct flight, 1);
	tg_time lands_at = world->now + (world_one_in(world, 40) ? 900 * TG_MSEC : TG_MSEC);
	const bool lost = world_one_in(world, 25);

	if (mad->method == TG_SET && mad->attribute == TG_PORT_INFO &&
	    tg_port_info_is_disabled((const struct tg_port_info *)mad->data) &&
	    world->disk_time < TG_SEC)
		g_assert_true(world_stores_off(world, AT(mad->guid, mad->modifier)));
	for (GList *each = world->flights.head; each; each = each->next)
		lands_at = MAX(lands_at, ((struct flight *)each->data)->lands_at);
	*flight = (struct flight){ lost || world_one_in(world, 20) ? NULL : sm,
				   *mad,
				   tid,
				   .sent_at = world->now,
				   .lands_at = lost ? 0 : lands_at,
				   .answered_at = lands_at +
						  (world_one_in(world, 10) ? 300 * TG_MSEC : 0) };
	g_queue_push_tail(&world->flights, flight);
	world->smps++;
}

void world_fly(struct world *world)
{
	for (GList *each = world->flights.head, *after; each; each = after) {
		struct flight *flight = each->data;

		after = each->next;
		if (flight->lands_at && flight->lands_at <= world->now)
			land(world, flight);
		if (flight->sm && flight->answered_at <= world->now) {
			tg_core_answer(flight->sm->core, flight->tid, flight->mad.attribute,
				       flight->response);
			flight->sm = NULL;
		}
		if (!flight->lands_at && !flight->sm) {
			g_queue_delete_link(&world->flights, each);
			g_free(flight);
		}
	}
}
