// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Rows of the table of ports, and the search for a port by its name. For our own threads. */
#include "core/backend.h"

#include "core/lock.h"
#include "core/names.h"

static void make_row(struct tg_core *core, struct tg_port_id id, struct tg_record *row)
{
	TG_SM(core, lock, false);
	TG_READ_LEDGER(core, tg_ledger_read_row, id, TG_SM(core, moment), row);
	TG_SM(core, unlock);
	tg_names_complete(core, &row->end.port);
	tg_names_complete(core, &row->peer.port);
}

typedef bool next_fn(const struct tg_ledger *ledger, uint32_t *cursor, tg_time now,
		     struct tg_port_id *id);

static size_t list(struct tg_core *core, next_fn *next, uint32_t *cursor, struct tg_record *rows,
		   size_t room)
{
	struct tg_port_id id;
	size_t count = 0;

	while (count < room && TG_READ_LEDGER(core, next, cursor, TG_SM(core, now), &id))
		if (id.guid)
			make_row(core, id, &rows[count++]);
	return count;
}

size_t tg_ports_list(void *core, uint32_t *cursor, struct tg_record *rows, size_t room)
{
	return list(core, tg_ledger_next_row, cursor, rows, room);
}

size_t tg_ports_list_inactive(void *core, uint32_t *cursor, struct tg_record *rows, size_t room)
{
	return list(core, tg_ledger_next_inactive, cursor, rows, room);
}

size_t tg_ports_list_unread(void *core, uint32_t *cursor, struct tg_record *rows, size_t room)
{
	return list(core, tg_ledger_next_unread, cursor, rows, room);
}

struct search {
	struct tg_core *core;
	const struct tg_port_spec *spec;
	struct tg_record *rows; /* only their ids, until the search is over */
	size_t room;
	size_t count;
	enum tg_match best;
	const struct tg_directory *directory;
	const struct tg_ledger *ledger;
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

static bool is_one_port(const struct tg_port_spec *spec)
{
	return spec->port != TG_ANY_PORT && spec->last_port <= spec->port && !*spec->cage;
}

/* Orders name a switch, or one port, by its port GUID. That needs no search. */
static void look_up(struct search *search)
{
	const struct tg_port_spec *spec = search->spec;
	const struct tg_directory_entry *entry = tg_directory_find(search->directory, spec->guid);
	struct tg_port port;

	if (tg_directory_is_present(search->directory, entry) &&
	    (is_one_port(spec) || entry->node.port.type == TG_NODE_SWITCH))
		tg_names_match(&entry->node, spec, offer, search);
	if (!search->count && is_one_port(spec) &&
	    TG_READ_LEDGER(search->core, tg_ledger_read_port,
			   (struct tg_port_id){ spec->guid, spec->port }, &port))
		offer(search, &port);
}

static void search_nodes(struct search *search, bool present)
{
	const struct tg_directory *directory = search->directory;

	for (uint32_t slot = 0; slot < directory->count; slot++)
		if (tg_directory_is_present(directory, &directory->entries[slot]) == present)
			tg_names_match(&directory->entries[slot].node, search->spec, offer, search);
}

/* The ledger knows a port that has left the subnet, or has just returned and has no name yet. */
static void search_end(void *context, struct tg_port_id id, const char *name)
{
	struct search *search = context;
	const struct tg_directory_entry *entry;
	struct tg_port port;

	if (!tg_port_spec_may_match(search->spec, name) ||
	    !tg_ledger_read_port(search->ledger, id, &port))
		return;
	entry = tg_directory_find(search->directory, id.guid);
	if (!tg_directory_is_present(search->directory, entry) ||
	    (!entry->node.port.name[0] && !tg_names_match(&entry->node, search->spec, NULL, NULL)))
		offer(search, &port);
}

static void search_ledger(struct search *search, bool out_of_service)
{
	uint32_t cursor = 0;

	for (bool more = true; more; tg_core_unlock(search->core)) {
		search->ledger = tg_core_read(search->core);
		more = tg_ledger_visit_ends(search->ledger, &cursor, out_of_service, search_end,
					    search);
	}
}

static void search_all(struct search *search)
{
	search_nodes(search, true);
	search_ledger(search, true);
	/* A node that has taken the name of one that is merely remembered comes first. */
	if (!search->count)
		search_ledger(search, false);
	/* A LID may be another node's by now. */
	if (!search->count && !search->spec->lid)
		search_nodes(search, false);
}

/* A port that left before the core started is found by its GUID, if the SM remembers it. */
static void ask_sm(struct search *search)
{
	struct tg_port_snapshot snapshot;

	TG_SM(search->core, lock, false);
	TG_SM(search->core, look, (struct tg_port_id){ search->spec->guid, search->spec->port },
	      &snapshot);
	TG_SM(search->core, unlock);
	if (snapshot.peer.id.guid)
		offer(search, &snapshot.port);
}

size_t tg_ports_find(void *core, const struct tg_port_spec *spec, struct tg_record *rows,
		     size_t room)
{
	struct search search = { core, spec, rows, .room = room };

	tg_names_refresh(core);
	search.directory = tg_names_lock(core);
	if (spec->guid)
		look_up(&search);
	if (!search.count)
		search_all(&search);
	tg_names_unlock(core);
	if (!search.count && spec->guid && spec->port != TG_ANY_PORT && !*spec->cage)
		ask_sm(&search);
	for (size_t i = 0; i < MIN(search.count, room); i++)
		make_row(core, rows[i].end.port.id, &rows[i]);
	return search.count;
}
