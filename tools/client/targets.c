// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/targets.h"

#include <string.h>

#include "fabric/names.h"
#include "config/pattern.h"
#include "tools/client/ask.h"
#include "tools/print/rows.h"

/* In "leaf1/1,3-5" the numbers after a comma are ports of the same node. */
static char **split(const char *operand)
{
	char **entries = tg_port_list_split(operand);

	for (char **entry = entries; *entry && entry[1]; entry++) {
		const char *slash = strrchr(*entry, '/');
		g_autofree char *next = entry[1];

		if (slash && tg_label_parse(next).count > 1 && *tg_port_option(*entry).cage)
			tg_usage_error("'%s' after a label could be a LID; give the switch again",
				       next);
		entry[1] = slash && g_ascii_isdigit(slash[1]) && *next &&
					   !next[strspn(next, G_CSET_DIGITS "-")] ?
				   g_strdup_printf("%.*s/%s", (int)(slash - *entry), *entry, next) :
				   g_strdup(next);
	}
	return entries;
}

GArray *tg_specs_of(char *const *operands)
{
	GArray *specs = g_array_new(FALSE, FALSE, sizeof(struct tg_port_spec));

	for (; *operands; operands++) {
		g_auto(GStrv) entries = split(*operands);

		if (!*entries)
			tg_port_option(*operands);
		for (char **entry = entries; *entry; entry++)
			g_array_append_vals(specs,
					    (struct tg_port_spec[]){ tg_port_option(*entry) }, 1);
	}
	return specs;
}

static bool is_same_host(const struct tg_port *a, const struct tg_port *b)
{
	const size_t length = tg_host_name_length(a);

	return length && length == tg_host_name_length(b) && !strncmp(a->name, b->name, length);
}

/* Several nodes are meant if a range names them, or if they are the adapters of one host. */
static bool check_nodes(const struct tg_port_spec *spec, const GArray *rows, GError **error)
{
	g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(struct tg_port));
	g_autoptr(GHashTable) seen = g_hash_table_new(g_int64_hash, g_int64_equal);
	const struct tg_port *first = &tg_row_at(rows, 0)->end.port;
	bool meant = true;

	for (guint i = 0; i < rows->len; i++) {
		struct tg_port *port = &tg_row_at(rows, i)->end.port;

		port->node_guid = tg_node_guid(port);
		if (g_hash_table_add(seen, &port->node_guid))
			g_array_append_vals(nodes, port, 1);
		meant &= !port->name_shared &&
			 (tg_is_pattern(spec->name) ||
			  (spec->port == TG_ANY_PORT && is_same_host(first, port)));
	}
	return nodes->len == 1 || meant || tg_refuse_ambiguous(nodes, spec->name, error);
}

static bool is_out_of_service(const struct tg_record *row)
{
	return row->end.state == TG_DISABLED || row->pending || row->admin.drained;
}

static bool has_drain(const GArray *rows, uint64_t guid)
{
	for (guint i = 0; i < rows->len; i++)
		if (tg_row_at(rows, i)->end.port.id.guid == guid &&
		    (tg_row_at(rows, i)->admin.drained || tg_row_at(rows, i)->admin.proving))
			return true;
	return false;
}

/* A switch is drained as a whole, and its release then ends that and enables nothing. */
static bool is_target(const struct tg_port_spec *spec, const GArray *rows,
		      const struct tg_record *row, enum tg_pending awaited)
{
	const struct tg_port *port = &row->end.port;
	const bool whole_switch = spec->port == TG_ANY_PORT && port->type == TG_NODE_SWITCH;

	if (spec->port != TG_ANY_PORT && spec->port == spec->last_port)
		return true;
	if (whole_switch && (awaited == TG_PENDING_DRAIN ||
			     (awaited == TG_PENDING_RELEASE && has_drain(rows, port->id.guid))))
		return !port->id.number;
	if (whole_switch && awaited == TG_PENDING_RELEASE)
		return (is_out_of_service(row) && !row->admin.unexplained) || row->causes;
	return port->id.number && (row->peer.port.id.guid || is_out_of_service(row));
}

/* False if the set of ports has it already. */
static bool add_port(GHashTable *ports, const struct tg_port *port)
{
	return g_hash_table_add(ports, g_strdup(tg_guid_text(port).str));
}

/* A cable counts once, whichever of its ends are named. */
static void drop_repeats(GArray *rows)
{
	g_autoptr(GHashTable) ports = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	guint kept = 0;

	for (guint i = 0; i < rows->len; i++) {
		if (!add_port(ports, &tg_row_at(rows, i)->end.port))
			continue;
		add_port(ports, &tg_row_at(rows, i)->peer.port);
		*tg_row_at(rows, kept++) = *tg_row_at(rows, i);
	}
	g_array_set_size(rows, kept);
}

static bool add_entry(struct tg_targets *targets, const char *entry, enum tg_pending awaited,
		      GError **error)
{
	const struct tg_port_spec spec = tg_port_option(entry);
	g_autoptr(GArray) rows = tg_rows_new();
	unsigned int count = 0;

	if (!tg_call_find(entry, rows, error) || !check_nodes(&spec, rows, error))
		return false;
	for (guint i = 0; i < rows->len; i++) {
		if (!is_target(&spec, rows, tg_row_at(rows, i), awaited))
			continue;
		g_array_append_vals(targets->rows, tg_row_at(rows, i), 1);
		count++;
	}
	targets->whole |= count > 1 && spec.port == TG_ANY_PORT;
	return count || tg_set_error(error, "'%s' has no %s", entry,
				     awaited == TG_PENDING_RELEASE ? "link to release" : "cable");
}

bool tg_targets_find(struct tg_targets *targets, char *const *operands, enum tg_pending awaited,
		     GError **error)
{
	for (; *operands; operands++) {
		g_auto(GStrv) entries = split(*operands);

		for (char **entry = entries; *entry; entry++)
			if (!add_entry(targets, *entry, awaited, error))
				return false;
	}
	drop_repeats(targets->rows);
	return true;
}

static bool is_unexpected(const struct tg_record *row)
{
	return row->causes &
		       (1 << TG_CAUSE_DOWN | 1 << TG_CAUSE_MISWIRED | 1 << TG_CAUSE_DEGRADED) &&
	       (row->end.state != TG_DISABLED || row->admin.unexplained);
}

bool tg_targets_find_all(struct tg_targets *targets, bool unexpected, GError **error)
{
	g_autoptr(GArray) rows = tg_ask_worst(SIZE_MAX, true, error);

	for (guint i = 0; rows && i < rows->len; i++)
		if (unexpected ? is_unexpected(tg_row_at(rows, i)) :
				 is_out_of_service(tg_row_at(rows, i)) &&
					 !tg_row_at(rows, i)->admin.unexplained)
			g_array_append_vals(targets->rows, tg_row_at(rows, i), 1);
	drop_repeats(targets->rows);
	return rows;
}
