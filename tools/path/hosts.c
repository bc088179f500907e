// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/path/hosts.h"

#include "fabric/names.h"
#include "tools/print/hosts.h"

static void free_host(void *data)
{
	struct tg_path_host *host = data;

	g_ptr_array_unref(host->adapters);
	g_free(host->name);
	g_free(host);
}

static void add_adapter(struct tg_hosts *hosts, GHashTable *by_name, struct tg_subnet_port *adapter,
			const char *name)
{
	struct tg_path_host *host = g_hash_table_lookup(by_name, name);

	if (!host) {
		host = g_new(struct tg_path_host, 1);
		*host = (struct tg_path_host){ g_strdup(name), g_ptr_array_new() };
		g_hash_table_insert(by_name, host->name, host);
		g_ptr_array_add(hosts->list, host);
	}
	g_ptr_array_add(host->adapters, adapter);
	hosts->of[adapter->node->index] = host;
	hosts->adapter_count++;
}

static int by_description(const void *first, const void *second)
{
	const struct tg_subnet_port *a = *(void *const *)first, *b = *(void *const *)second;

	return strcmp(a->node->name, b->node->name) ?: a->number - b->number;
}

static int by_name(const void *first, const void *second)
{
	return tg_host_order((*(struct tg_path_host *const *)first)->name,
			     (*(struct tg_path_host *const *)second)->name);
}

/* Many adapters have their maker's description, and that names no host. */
static bool check_name(const struct tg_selection *selection, const struct tg_port *port,
		       GError **error)
{
	for (guint i = 0;
	     port->name_shared && !tg_host_name_length(port) && i < selection->names->len; i++) {
		const struct tg_port_spec *spec =
			&g_array_index(selection->names, struct tg_selected, i).spec;

		if (!spec->guid && !spec->lid && !spec->tail_mask && tg_port_spec_match(spec, port))
			return tg_set_error(error,
					    "several nodes are called '%s'; name one as in '%s'",
					    spec->name, tg_node_text(port).str);
	}
	return true;
}

static bool check_switches(const struct tg_subnet *subnet, struct tg_selection *selection,
			   GError **error)
{
	g_autoptr(GPtrArray) unmatched = tg_selection_unmatched(selection);

	for (guint i = 0; unmatched->len && i < subnet->nodes->len; i++) {
		struct tg_subnet_node *node = subnet->nodes->pdata[i];
		const struct tg_port port = tg_subnet_describe(node->ports);

		for (guint n = 0; node->type == TG_NODE_SWITCH && n < selection->names->len; n++) {
			const struct tg_selected *name =
				&g_array_index(selection->names, struct tg_selected, n);

			if (!name->matched && tg_port_spec_may_match(&name->spec, port.name) &&
			    tg_port_spec_match_node(&name->spec, &port))
				return tg_set_error(
					error, "'%s' is a switch, and routes run between hosts",
					name->spec.name);
		}
	}
	return true;
}

bool tg_hosts_find(struct tg_hosts *hosts, const struct tg_subnet *subnet,
		   struct tg_selection *selection, GError **error)
{
	g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);

	*hosts = (struct tg_hosts){ g_ptr_array_new_with_free_func(free_host),
				    .of = g_new0(struct tg_path_host *, subnet->nodes->len) };
	TG_EACH_SUBNET_NODE (subnet, node) {
		struct tg_subnet_port *adapter = &node->ports[node->last_port];
		const struct tg_port port = tg_subnet_describe(adapter);

		if (node->type == TG_NODE_SWITCH || node->in_switch || !adapter->peer ||
		    (selection && !tg_selection_match(selection, &port)))
			continue;
		if (selection && !check_name(selection, &port, error))
			return false;
		add_adapter(hosts, named, adapter, tg_host_text(&port).str);
	}
	g_ptr_array_sort(hosts->list, by_name);
	TG_EACH_HOST(hosts, host)
	g_ptr_array_sort(host->adapters, by_description);
	return !selection || check_switches(subnet, selection, error);
}

void tg_hosts_clear(struct tg_hosts *hosts)
{
	g_clear_pointer(&hosts->list, g_ptr_array_unref);
	g_clear_pointer(&hosts->of, g_free);
}

GPtrArray *tg_hosts_names(const struct tg_hosts *hosts)
{
	GPtrArray *names = g_ptr_array_new();

	TG_EACH_HOST(hosts, host)
	g_ptr_array_add(names, host->name);
	return names;
}
