// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/path/path.h"

#include "tools/print/hosts.h"
#include "tools/print/rows.h"

static GHashTable *index_rows(GArray *rows)
{
	GHashTable *table = tg_port_table_new(NULL);

	for (guint i = rows->len; i--;) {
		g_hash_table_insert(table, &tg_row_at(rows, i)->end.port.id, tg_row_at(rows, i));
		g_hash_table_insert(table, &tg_row_at(rows, i)->peer.port.id, tg_row_at(rows, i));
	}
	return table;
}

static bool ask_rows(struct tg_job *job, GError **error)
{
	g_autoptr(GArray) inactive = NULL;

	job->rows = tg_ask_worst(SIZE_MAX, true, error);
	inactive = job->rows ? tg_ask_inactive(error) : NULL;
	job->unread_rows = inactive ? tg_ask_unread(error) : NULL;
	if (!job->unread_rows)
		return false;
	g_array_append_vals(job->rows, inactive->data, inactive->len);
	job->row_at = index_rows(job->rows);
	job->unread_at = index_rows(job->unread_rows);
	return true;
}

/* A row can know of a link that has gone before the next sweep has. */
static void apply_rows(struct tg_job *job)
{
	for (guint i = 0; i < job->rows->len; i++) {
		const struct tg_record *row = tg_row_at(job->rows, i);
		struct tg_subnet_port *port = tg_subnet_find(job->subnet, row->end.port.id);

		if (port && port->peer && row->link > TG_STATUS_ACTIVE &&
		    tg_same_port(tg_subnet_id(port->peer), row->peer.port.id))
			port->state = port->peer->state =
				row->link == TG_STATUS_DOWN ? TG_PORT_DOWN : TG_PORT_INIT;
	}
}

/* Only a master has the tables, and knows how the cables are. */
static bool check_role(const struct tg_status *status, GError **error)
{
	if (status->sm_state == TG_SM_STANDBY)
		return tg_set_error(error, "this SM is a standby; run this on the master's host");
	return (status->sm_state == TG_SM_MASTER && !status->summary.inventory.pending) ||
	       tg_set_error(error,
			    "no sweep has ended yet, so the routes are not known; try again soon");
}

static void add_doubts(struct tg_job *job)
{
	const struct tg_status *status = &job->status;

	if (!status->options.poll_interval && !status->perfmgr)
		tg_path_doubt(job, "Error counters are not read, because poll_interval is 0.");
	for (unsigned int i = 0; i < status->warning_count; i++)
		if (g_str_equal(status->warnings[i].name, tg_warning_name(TG_WARNING_DISCOVERY)))
			tg_path_doubt(job, "What is known of the fabric may be old: %s.",
				      status->warnings[i].message);
	if (status->summary.inventory.unlisted)
		tg_path_doubt(job, "There is no room to watch %s of the fabric.",
			      tg_count_text(status->summary.inventory.unlisted, "cable").str);
}

bool tg_path_begin(struct tg_job *job, char *const *operands, GError **error)
{
	const struct tg_status *status = &job->status;
	struct tg_tables *tables;

	job->selection = tg_selection_new(operands);
	job->doubts = g_ptr_array_new_with_free_func(g_free);
	if (!tg_ask_status(&job->status, error) || !check_role(status, error))
		return false;
	job->subnet = tg_ask_subnet(error);
	if (!job->subnet || !tg_hosts_find(&job->hosts, job->subnet, job->selection, error) ||
	    !ask_rows(job, error))
		return false;
	apply_rows(job);
	tables = tg_tables_new(job->subnet, status->watch);
	tg_trace_make(&job->trace, job->subnet, &job->hosts, tables);
	tg_tables_free(tables);
	add_doubts(job);
	return true;
}

void tg_path_clear(struct tg_job *job)
{
	g_clear_pointer(&job->doubts, g_ptr_array_unref);
	g_clear_pointer(&job->gaps, g_array_unref);
	g_clear_pointer(&job->crossed, g_ptr_array_unref);
	g_clear_pointer(&job->maybe_crossed, g_ptr_array_unref);
	if (job->troubles.list)
		tg_troubles_clear(&job->troubles);
	g_clear_pointer(&job->used, g_array_unref);
	g_clear_pointer(&job->bad_alternatives, g_array_unref);
	g_clear_pointer(&job->row_at, g_hash_table_unref);
	g_clear_pointer(&job->unread_at, g_hash_table_unref);
	g_clear_pointer(&job->rows, g_array_unref);
	g_clear_pointer(&job->unread_rows, g_array_unref);
	tg_trace_clear(&job->trace);
	tg_hosts_clear(&job->hosts);
	g_clear_pointer(&job->subnet, tg_subnet_free);
	g_clear_pointer(&job->selection, tg_selection_free);
}

void tg_path_doubt(struct tg_job *job, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_ptr_array_add(job->doubts, g_strdup_vprintf(format, arguments));
	va_end(arguments);
}

bool tg_path_check_names(struct tg_job *job, GError **error)
{
	g_autoptr(GPtrArray) unknown = tg_selection_unmatched(job->selection);

	if (unknown->len == job->selection->names->len)
		return tg_set_error(error, "no host matches '%s'", tg_hosts_text(unknown).str);
	if (unknown->len)
		tg_path_doubt(job, "No adapter is known by the name of %s.",
			      tg_hosts_text(unknown).str);
	return true;
}

bool tg_path_uses(const struct tg_job *job, const struct tg_subnet_port *port)
{
	return tg_trace_routes_at(&job->trace, port) || job->hosts.of[port->node->index] ||
	       job->hosts.of[port->peer->node->index];
}

static const struct tg_record *look_up(GHashTable *table, const struct tg_subnet_port *port)
{
	const struct tg_port_id near = tg_subnet_id(port), far = tg_subnet_id(port->peer);

	return g_hash_table_lookup(table, &near) ?: g_hash_table_lookup(table, &far);
}

const struct tg_record *tg_path_row(const struct tg_job *job, const struct tg_subnet_port *port)
{
	return look_up(job->row_at, port);
}

/* A muted cable slows a job as much as any other. */
static bool is_bad(const struct tg_record *row)
{
	return row->causes || MAX(row->end.state, row->peer.state) >= TG_NOISY ||
	       row->end.chronic || row->peer.chronic;
}

enum tg_result tg_path_health(const struct tg_job *job, const struct tg_subnet_port *port)
{
	const struct tg_record *row = tg_path_row(job, port);

	if (port->state != TG_PORT_ACTIVE || (row && is_bad(row)))
		return TG_RESULT_BAD;
	return look_up(job->unread_at, port) ? TG_RESULT_UNKNOWN : TG_RESULT_SOUND;
}
