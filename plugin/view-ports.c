// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rows of the table of ports. */
#include <stdio.h>

#include "plugin/release.h"
#include "plugin/subnet.h"
#include "plugin/view.h"
#include "trap/rate.h"

/* Of rows in one call, so that the worker never waits long. */
#define PAGE 64

enum tg_shown tg_view_state(const struct tg_port *port)
{
	static const enum tg_shown shown[] = {
		[TG_QUIET] = TG_SHOWN_QUIET,	 [TG_ACTIVE] = TG_SHOWN_ACTIVE,
		[TG_NOISY] = TG_SHOWN_NOISY,	 [TG_HELD] = TG_SHOWN_HELD,
		[TG_DISABLING] = TG_SHOWN_NOISY, [TG_DISABLED] = TG_SHOWN_DISABLED,
	};

	return port->state == TG_DISABLING && port->run <= TG_REPORTED_TRAPS ? TG_SHOWN_ACTIVE :
									       shown[port->state];
}

static void add_tally(struct tg_plugin *plugin, struct tg_row *row, const struct tg_source *source)
{
	const struct tg_tally *tally = NULL;
	const struct tg_port *entry;

	tg_lock(plugin);
	entry = tg_ledger_find(plugin->ledger, source->guid, source->port);
	if (entry)
		tally = &plugin->outbox->tallies[tg_ledger_slot(plugin->ledger, entry)];
	tg_unlock(plugin);
	if (!tally || !tg_same_port(&tally->source, source))
		return;
	for (unsigned int kind = 0; kind < TG_TRAP_KINDS; kind++) {
		row->reported[kind] = tally->reported[kind];
		row->sent[kind] = tally->sent[kind];
	}
}

static void make_row(struct tg_plugin *plugin, const struct tg_port *port, struct tg_row *row)
{
	const struct tg_outage *outage =
		tg_outages_find(plugin->outages, port->source.guid, port->source.port);
	const tg_time now = tg_now();
	struct tg_port peer;

	*row = (struct tg_row){
		.state = tg_view_state(port),
		.chronic = tg_port_is_chronic(port, now),
		.routed_around = port->routed == TG_AVOIDED,
		.first = tg_to_wall(port->first),
		.last = tg_to_wall(port->last),
		.since = port->state == TG_QUIET ? 0 : tg_to_wall(port->run_start),
		.muted_until = tg_port_is_muted(port, now) ? tg_to_wall(port->muted_until) : 0,
		.rate = tg_rate_read(port->level, port->last, now),
		.run = port->run,
	};
	memcpy(row->traps, port->traps, sizeof(row->traps));
	add_tally(plugin, row, &port->source);

	tg_outages_cable(plugin->outages, &plugin->osm->subn, &port->source, &row->cable);
	peer = tg_port_of(plugin, &row->cable.peer);
	row->peer_state = tg_view_state(&peer);
	memcpy(row->peer_traps, peer.traps, sizeof(row->peer_traps));

	if (port->state == TG_HELD)
		snprintf(row->reason, sizeof(row->reason), "%s", tg_hold_text(port->hold));
	if (tg_outage_is_off(outage)) {
		row->state = row->peer_state = TG_SHOWN_DISABLED;
		row->since = tg_to_wall(outage->since);
		row->release_at = tg_to_wall(tg_release_due(plugin, outage));
		memcpy(row->reason, outage->reason, sizeof(row->reason));
	}
}

static size_t list_ports(void *context, uint32_t *cursor, struct tg_row *rows, size_t room)
{
	struct tg_plugin *plugin = context;
	size_t count = 0;

	tg_enter(plugin);
	while (count < room && count < PAGE && *cursor < tg_port_count(plugin)) {
		const struct tg_port port = tg_port_at(plugin, (*cursor)++);

		make_row(plugin, &port, &rows[count++]);
	}
	tg_leave(plugin);
	return count;
}

static size_t list_records(void *context, uint32_t *cursor, struct tg_record *records, size_t room)
{
	struct tg_plugin *plugin = context;
	size_t count = 0;

	tg_enter(plugin);
	while (count < room && *cursor < plugin->outages->count) {
		const struct tg_outage *outage = &plugin->outages->list[(*cursor)++];
		const struct tg_port port = tg_port_of(plugin, &outage->cable.end);

		if (!tg_outage_is_off(outage))
			continue;
		records[count] = (struct tg_record){ .at_peer = outage->at_peer,
						     .ordered = outage->ordered,
						     .relapses = outage->relapses };
		make_row(plugin, &port, &records[count++].row);
	}
	tg_leave(plugin);
	return count;
}

struct search {
	struct tg_plugin *plugin;
	const struct tg_port_spec *spec;
	struct tg_row *rows;
	size_t room;
	size_t count;
	enum tg_match best;
};

static void offer(struct search *search, const struct tg_end *end)
{
	const enum tg_match match = tg_port_spec_match(search->spec, end);

	if (match > search->best) {
		search->best = match;
		search->count = 0;
	}
	if (match && match == search->best && search->count++ < search->room) {
		const struct tg_port port = tg_port_of(search->plugin, end);

		make_row(search->plugin, &port, &search->rows[search->count - 1]);
	}
}

static void search_subnet(struct search *search, osm_subn_t *subnet)
{
	for (cl_map_item_t *item = cl_qmap_head(&subnet->node_guid_tbl);
	     item != cl_qmap_end(&subnet->node_guid_tbl); item = cl_qmap_next(item)) {
		osm_node_t *node = (osm_node_t *)item;

		for (unsigned int number = 0; number < osm_node_get_num_physp(node); number++) {
			const osm_physp_t *physp = tg_node_port(node, number);
			struct tg_end end;

			if (!physp || (search->spec->port != TG_ANY_PORT &&
				       search->spec->port != (int)number))
				continue;
			tg_physp_describe(physp, &end);
			offer(search, &end);
		}
	}
}

static void offer_if_gone(struct search *search, const struct tg_end *end)
{
	if (!tg_subnet_port(&search->plugin->osm->subn, end->guid, end->port))
		offer(search, end);
}

static size_t find_ports(void *context, const struct tg_port_spec *spec, struct tg_row *rows,
			 size_t room)
{
	struct tg_plugin *plugin = context;
	struct search search = { .plugin = plugin, .spec = spec, .rows = rows, .room = room };
	const struct tg_end named = { .guid = spec->guid, .port = spec->port };

	tg_enter(plugin);
	search_subnet(&search, &plugin->osm->subn);
	for (uint32_t i = 0; i < plugin->outages->count; i++) {
		offer_if_gone(&search, &plugin->outages->list[i].cable.end);
		offer_if_gone(&search, &plugin->outages->list[i].cable.peer);
	}
	/* Of any other port that has left, the ledger knows only the GUID. */
	if (!search.count && tg_port_of(plugin, &named).last)
		offer(&search, &named);
	tg_leave(plugin);
	return search.count;
}

void tg_view_connect_ports(struct tg_backend *backend)
{
	backend->ports = list_ports;
	backend->records = list_records;
	backend->find = find_ports;
}
