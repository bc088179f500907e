// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "plugin/serve/ports.h"

#include "plugin/osm/subnet.h"

#define PAGE 64 /* watches under the ledger's lock at a time */

/* A port that is not in the ledger is so only for a moment. */
static void make_row(struct tg_core *core, struct tg_port_id id, struct tg_record *row)
{
	struct tg_ledger *ledger = tg_core_enter(core);
	struct tg_port_snapshot snapshot;
	struct tg_cable *cable;

	tg_subnet_look(&tg_core_osm(core)->subn, id, &snapshot);
	cable = tg_cabling_track(ledger, &snapshot, tg_now());
	tg_view_record(ledger, cable, tg_cable_side(cable, id), tg_moment_now(), row);
	tg_ledger_tidy(ledger, cable);
	tg_core_leave(core);
	tg_directory_complete(tg_core_directory(core), &row->end.port);
	tg_directory_complete(tg_core_directory(core), &row->peer.port);
}

/* The watches' slots come first, for rows without a meter, then the meters'. */
static struct tg_port_id row_at(const struct tg_ledger *ledger, uint32_t place)
{
	const struct tg_admin *admin = place < TG_MOST_ADMINS ? tg_admin_at(ledger, place) : NULL;
	const struct tg_end *end =
		admin && admin->cable ? &admin->cable->ends[admin->subject] : NULL;

	if (!admin)
		return tg_meter_at(ledger, place - TG_MOST_ADMINS)->id;
	return end && !end->meter && tg_view_has_row(admin->cable, admin->subject, tg_now()) ?
		       end->id :
		       (struct tg_port_id){ 0 };
}

/* False at the end. The id is zero for a place that has no row. */
static bool next_row(struct tg_core *core, uint32_t *cursor, struct tg_port_id *id)
{
	const struct tg_ledger *ledger = tg_core_lock(core);
	bool more;

	if (*cursor >= ledger->admins.high)
		*cursor = MAX(*cursor, TG_MOST_ADMINS);
	more = *cursor < TG_MOST_ADMINS + ledger->meters.high;
	if (more)
		*id = row_at(ledger, (*cursor)++);
	tg_core_unlock(core);
	return more;
}

size_t tg_ports_list(struct tg_core *core, uint32_t *cursor, struct tg_record *rows, size_t room)
{
	struct tg_port_id id;
	size_t count = 0;

	while (count < room && next_row(core, cursor, &id))
		if (id.guid)
			make_row(core, id, &rows[count++]);
	return count;
}

struct search {
	const struct tg_port_spec *spec;
	struct tg_record *rows; /* only their ids, until the search is over */
	size_t room;
	size_t count;
	enum tg_match best;
};

static void offer(void *context, const struct tg_port *port)
{
	struct search *search = context;
	const enum tg_match match = tg_port_spec_match(search->spec, port);

	if (match > search->best) {
		search->best = match;
		search->count = 0;
	}
	if (match && match == search->best && search->count++ < search->room)
		search->rows[search->count - 1].end.port.id = port->id;
}

static void search_node(struct search *search, osm_node_t *node)
{
	for (unsigned int number = 0; number < osm_node_get_num_physp(node); number++) {
		const osm_physp_t *physp = tg_node_port(node, number);
		struct tg_port port;

		if (!physp || !tg_port_spec_has_number(search->spec, (int)number))
			continue;
		tg_physp_describe(physp, &port);
		offer(search, &port);
	}
}

static void search_subnet(struct search *search, osm_subn_t *subnet)
{
	for (cl_map_item_t *item = cl_qmap_head(&subnet->node_guid_tbl);
	     item != cl_qmap_end(&subnet->node_guid_tbl); item = cl_qmap_next(item))
		if (tg_port_spec_may_match(search->spec, ((osm_node_t *)item)->print_desc ?: ""))
			search_node(search, (osm_node_t *)item);
}

/* Orders name a switch, or one port, by its port GUID. That needs no search. */
static void look_up(struct search *search, struct tg_core *core)
{
	const struct tg_port_spec *spec = search->spec;
	const osm_port_t *port =
		osm_get_port_by_guid(&tg_core_osm(core)->subn, cl_hton64(spec->guid));
	const bool single = spec->port != TG_ANY_PORT && spec->last_port <= spec->port;
	const struct tg_port named = { .id = { spec->guid, spec->port } };

	if (port && (single || port->p_node->sw))
		search_node(search, port->p_node);
	if (search->count || !single)
		return;
	if (tg_ledger_find_cable(tg_core_lock(core), named.id))
		offer(search, &named);
	tg_core_unlock(core);
}

/* A node that has just returned has no name yet. */
static bool is_found_in_subnet(const struct search *search, osm_subn_t *subnet,
			       struct tg_port_id id)
{
	const osm_physp_t *physp = tg_subnet_port(subnet, id);
	struct tg_port port;

	if (physp)
		tg_physp_describe(physp, &port);
	return physp && (port.name[0] || tg_port_spec_match(search->spec, &port));
}

/* The ends of watched cables that have left the subnet, by what they were last called. */
static void search_cable(struct search *search, osm_subn_t *subnet, const struct tg_cable *cable)
{
	for (const struct tg_end *end = cable->ends; end < cable->ends + 2; end++) {
		struct tg_port port;

		if (!tg_port_spec_may_match(search->spec, end->name ?: ""))
			continue;
		tg_end_read(end, &port);
		if (!is_found_in_subnet(search, subnet, port.id))
			offer(search, &port);
	}
}

static void search_admins(struct search *search, struct tg_core *core, bool listed)
{
	for (uint32_t slot = 0, end = 0; slot == end;) {
		const struct tg_ledger *ledger = tg_core_lock(core);

		for (end += PAGE; slot < end && slot < ledger->admins.high; slot++) {
			const struct tg_cable *cable = tg_admin_at(ledger, slot)->cable;

			if (cable && tg_view_is_out_of_service(cable) == listed)
				search_cable(search, &tg_core_osm(core)->subn, cable);
		}
		tg_core_unlock(core);
	}
}

/* A port that left before the plugin started is found by its GUID, if OpenSM remembers it. */
static void search_memory(struct search *search, struct tg_core *core)
{
	const struct tg_port_id id = { search->spec->guid, search->spec->port };
	struct tg_port_snapshot snapshot;

	if (!id.guid || search->spec->port == TG_ANY_PORT)
		return;
	tg_subnet_look(&tg_core_osm(core)->subn, id, &snapshot);
	if (snapshot.peer.id.guid)
		offer(search, &snapshot.port);
}

static void search_all(struct search *search, struct tg_core *core)
{
	search_subnet(search, &tg_core_osm(core)->subn);
	search_admins(search, core, true);
	/* A node that has taken the name of one that is merely remembered comes first. */
	if (!search->count)
		search_admins(search, core, false);
	/* A LID may be another node's by now. */
	if (!search->count && !search->spec->lid)
		tg_directory_search(tg_core_directory(core), search->spec, offer, search);
	if (!search->count)
		search_memory(search, core);
}

size_t tg_ports_find(struct tg_core *core, const struct tg_port_spec *spec, struct tg_record *rows,
		     size_t room)
{
	struct search search = { .spec = spec, .rows = rows, .room = room };
	osm_opensm_t *osm = tg_core_osm(core);

	cl_plock_acquire(&osm->lock);
	if (spec->guid)
		look_up(&search, core);
	if (!search.count)
		search_all(&search, core);
	cl_plock_release(&osm->lock);
	for (size_t i = 0; i < MIN(search.count, room); i++)
		make_row(core, rows[i].end.port.id, &rows[i]);
	return search.count;
}
