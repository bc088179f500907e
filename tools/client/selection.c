// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/selection.h"

#include "config/pattern.h"
#include "fabric/names.h"
#include "tools/client/connect.h"
#include "tools/client/targets.h"
#include "tools/print/hosts.h"
#include "tools/print/rows.h"

/* Slurm's list of a job's nodes can be far longer than a name, so it is written out first. */
static char *written_out(char *const *operands)
{
	g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

	for (; *operands; operands++) {
		g_autofree char *list = g_strdelimit(g_strdup(*operands), "\r\n", ',');
		g_auto(GStrv) entries = tg_port_list_split(list);

		for (char **entry = entries; *entry; entry++)
			if (**entry && !tg_pattern_expand(*entry, names, TG_MOST_NAMES))
				tg_usage_error("at most %d names can be given", TG_MOST_NAMES);
	}
	g_ptr_array_add(names, NULL);
	return g_strjoinv(",", (char **)names->pdata);
}

static void add_stem(GHashTable *stems, char *stem, struct tg_selected *name)
{
	GPtrArray *names = g_hash_table_lookup(stems, stem);

	if (names)
		g_free(stem);
	else
		g_hash_table_insert(stems, stem, names = g_ptr_array_new());
	g_ptr_array_add(names, name);
}

static void add_numbered(GArray *specs, const struct tg_port_spec *label)
{
	const struct tg_text text = tg_text("%s%s", label->name, tg_port_spec_ending(label).str);
	g_autoptr(GArray) rows = tg_rows_new();
	g_autoptr(GError) error = NULL;
	struct tg_port_spec spec;

	if (!tg_client_has_server()) {
		spec = tg_numbered_port_option(text.str, "the history");
		g_array_append_val(specs, spec);
	} else if (!tg_call_find(text.str, rows, &error)) {
		tg_die("%s", error->message);
	}
	for (guint i = 0; i < rows->len; i++) {
		spec = tg_port_option(tg_guid_text(&tg_row_at(rows, i)->end.port).str);
		g_array_append_val(specs, spec);
	}
}

/* Events do not tell a switch's model, so the plugin is asked which ports the labels mean. */
static GArray *numbered_specs_of(char *list)
{
	g_autoptr(GArray) typed = tg_specs_of((char *[]){ list, NULL });
	GArray *specs = g_array_new(FALSE, FALSE, sizeof(struct tg_port_spec));

	for (guint i = 0; i < typed->len; i++) {
		const struct tg_port_spec *spec = &g_array_index(typed, struct tg_port_spec, i);

		if (*spec->cage)
			add_numbered(specs, spec);
		else
			g_array_append_vals(specs, spec, 1);
	}
	return specs;
}

struct tg_selection *tg_selection_new(char *const *operands)
{
	g_autofree char *list = written_out(operands);
	g_autoptr(GArray) specs = numbered_specs_of(list);
	struct tg_selection *selection = g_new(struct tg_selection, 1);

	selection->names =
		g_array_set_size(g_array_new(FALSE, TRUE, sizeof(struct tg_selected)), specs->len);
	selection->by_stem = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						   (GDestroyNotify)g_ptr_array_unref);
	selection->lids = g_ptr_array_new();
	for (guint i = 0; i < specs->len; i++) {
		struct tg_selected *name = &g_array_index(selection->names, struct tg_selected, i);

		name->spec = g_array_index(specs, struct tg_port_spec, i);
		add_stem(selection->by_stem,
			 name->spec.guid ? tg_guid_stem(name->spec.guid) :
					   tg_name_stem(name->spec.name),
			 name);
		if (name->spec.lid)
			g_ptr_array_add(selection->lids, name);
	}
	return selection;
}

void tg_selection_free(struct tg_selection *selection)
{
	g_ptr_array_unref(selection->lids);
	g_hash_table_unref(selection->by_stem);
	g_array_unref(selection->names);
	g_free(selection);
}

static bool match_among(const GPtrArray *names, const struct tg_port *port)
{
	bool found = false;

	for (guint i = 0; names && i < names->len; i++) {
		struct tg_selected *name = names->pdata[i];

		if (tg_port_spec_match(&name->spec, port))
			found = name->matched = true;
	}
	return found;
}

bool tg_selection_match(struct tg_selection *selection, const struct tg_port *port)
{
	char *stems[] = { tg_name_stem(port->name), tg_guid_stem(port->id.guid),
			  tg_guid_stem(port->node_guid) };
	bool found = match_among(selection->lids, port);

	for (size_t i = 0; i < G_N_ELEMENTS(stems); i++) {
		found |= match_among(g_hash_table_lookup(selection->by_stem, stems[i]), port);
		g_free(stems[i]);
	}
	return found;
}

bool tg_selection_match_event(struct tg_selection *selection, const struct tg_event *event)
{
	const bool near = !selection || tg_selection_match(selection, &event->port);

	return (selection && tg_selection_match(selection, &event->peer)) || near;
}

GPtrArray *tg_selection_unmatched(const struct tg_selection *selection)
{
	GPtrArray *unmatched = g_ptr_array_new();

	for (guint i = 0; i < selection->names->len; i++) {
		struct tg_selected *name = &g_array_index(selection->names, struct tg_selected, i);

		if (!name->matched)
			g_ptr_array_add(unmatched, name->spec.name);
	}
	return unmatched;
}

static bool match_fabric(struct tg_selection *selection, GError **error)
{
	g_autoptr(tg_subnet) subnet = tg_ask_subnet(error);

	if (!subnet)
		return false;
	TG_EACH_SUBNET_NODE (subnet, node)
		TG_EACH_SUBNET_PORT (node, port) {
			const struct tg_port described = tg_subnet_describe(port);

			tg_selection_match(selection, &described);
		}
	return true;
}

bool tg_selection_check(struct tg_selection *selection, bool ask, GError **error)
{
	g_autoptr(GPtrArray) without_events = tg_selection_unmatched(selection), unknown = NULL;

	if (ask && without_events->len && !match_fabric(selection, error))
		return false;
	unknown = tg_selection_unmatched(selection);
	if (ask && unknown->len == selection->names->len)
		return tg_set_error(error, "no port matches '%s'", tg_hosts_text(unknown).str);
	if (unknown->len)
		tg_note("%s '%s'", ask ? "no port matches" : "the history has nothing on",
			tg_hosts_text(unknown).str);
	return true;
}
