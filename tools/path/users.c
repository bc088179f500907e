// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/path/users.h"

#include "tools/path/hosts.h"
#include "tools/print/hosts.h"

/* It lasts as long as the command, which may ask about many links. */
static struct {
	struct tg_subnet *subnet;
	struct tg_hosts hosts;
	struct tg_tables *tables;
	bool asked;
} fabric;

struct search {
	GHashTable *from, *to; /* sets of hosts */
	uint32_t *visits; /* by node: the last `visit` that has reached it */
	uint32_t visit;
	const struct tg_path_host *destination;
	uint16_t lid;
	bool complete;
};

static void forget_fabric(void)
{
	tg_tables_free(fabric.tables);
	tg_hosts_clear(&fabric.hosts);
	tg_subnet_free(fabric.subnet);
}

/* A standby has no tables. */
static bool load_fabric(void)
{
	g_autoptr(GError) error = NULL;
	struct tg_status status;

	if (fabric.asked)
		return fabric.subnet;
	fabric.asked = true;
	if (tg_ask_status(&status, &error) && status.sm_state == TG_SM_MASTER)
		fabric.subnet = tg_ask_subnet(&error);
	if (error)
		tg_note("it is not known whose routes use the link: %s", error->message);
	if (!fabric.subnet)
		return false;
	tg_hosts_find(&fabric.hosts, fabric.subnet, NULL, NULL);
	fabric.tables = tg_tables_new(fabric.subnet, status.watch);
	atexit(forget_fabric);
	return true;
}

/* Whether packets for the LID leave by the port. A host sends everything by its own. */
static bool leaves_by(struct search *search, const struct tg_subnet_port *port)
{
	const struct tg_subnet_node *node = port->node;
	int number;

	if (port->state != TG_PORT_ACTIVE)
		return false;
	if (node->type != TG_NODE_SWITCH)
		return fabric.hosts.of[node->index] &&
		       fabric.hosts.of[node->index] != search->destination;
	number = tg_tables_entry(fabric.tables, node, search->lid);
	search->complete &= number != TG_ENTRY_UNREAD;
	return number == port->number;
}

/* Goes against the traffic, so that only the tables that lead to the link are needed. */
static void find_sources(struct search *search, const struct tg_subnet_node *start)
{
	g_autoptr(GPtrArray) queue = g_ptr_array_new();

	search->visits[start->index] = ++search->visit;
	g_ptr_array_add(queue, (void *)start);
	for (guint i = 0; i < queue->len; i++) {
		const struct tg_subnet_node *node = queue->pdata[i];

		if (node->type != TG_NODE_SWITCH) {
			g_hash_table_add(search->from, fabric.hosts.of[node->index]);
			g_hash_table_add(search->to, (void *)search->destination);
			continue;
		}
		TG_EACH_SUBNET_PORT (node, port)
			if (port->peer &&
			    search->visits[port->peer->node->index] != search->visit &&
			    leaves_by(search, port->peer)) {
				search->visits[port->peer->node->index] = search->visit;
				g_ptr_array_add(queue, port->peer->node);
			}
	}
}

static void search_all(struct search *search, const struct tg_subnet_port *exit)
{
	search->complete = true;
	TG_EACH_HOST(&fabric.hosts, host)
	TG_EACH_ADAPTER(host, adapter)
	for (unsigned int i = 0; tg_adapter_is_active(adapter) && i < 1u << adapter->lmc; i++) {
		search->destination = host;
		search->lid = adapter->lid + i;
		if (!exit->number || leaves_by(search, exit))
			find_sources(search, exit->node);
	}
}

static GPtrArray *names_in(GHashTable *set)
{
	GPtrArray *names = g_ptr_array_new();

	TG_EACH_HOST(&fabric.hosts, host)
	if (g_hash_table_contains(set, host))
		g_ptr_array_add(names, host->name);
	return names;
}

static void add_flow(struct tg_users *users, const struct tg_subnet_port *exit)
{
	g_autoptr(GHashTable) from = g_hash_table_new(NULL, NULL),
			      to = g_hash_table_new(NULL, NULL);
	uint32_t *visits = g_new0(uint32_t, fabric.subnet->nodes->len);
	struct search search = { from, to, .visits = visits };

	do
		search_all(&search, exit);
	while (tg_tables_fetch(fabric.tables));
	g_free(visits);
	users->complete &= search.complete;
	if (g_hash_table_size(from))
		users->flows[users->count++] = (struct tg_flow){ names_in(from), names_in(to) };
}

bool tg_users_find(struct tg_users *users, struct tg_port_id id)
{
	const struct tg_subnet_port *port =
		load_fabric() ? tg_subnet_find(fabric.subnet, id) : NULL;

	*users = (struct tg_users){ .complete = true };
	if (port && (port->peer || !port->number))
		add_flow(users, port);
	if (port && port->peer)
		add_flow(users, port->peer);
	return port;
}

void tg_users_clear(struct tg_users *users)
{
	while (users->count) {
		const struct tg_flow *flow = &users->flows[--users->count];

		g_ptr_array_unref(flow->from);
		g_ptr_array_unref(flow->to);
	}
}

char **tg_users_lines(const struct tg_users *users)
{
	char **lines = g_new0(char *, G_N_ELEMENTS(users->flows) + 2);
	unsigned int count = 0;

	for (; count < users->count; count++)
		lines[count] = g_strdup_printf("from %s to %s",
					       tg_hosts_text(users->flows[count].from).str,
					       tg_hosts_text(users->flows[count].to).str);
	if (!users->complete)
		lines[count] = g_strdup_printf("%s, as some forwarding tables could not be read",
					       count ? "perhaps others" : "not known");
	else if (!count)
		lines[count] = g_strdup("no route between hosts");
	return lines;
}

json_t *tg_users_json(const struct tg_users *users)
{
	json_t *flows = json_array();

	for (unsigned int i = 0; i < users->count; i++)
		json_array_append_new(flows, json_pack("{s:o, s:o}", "from",
						       tg_texts_json(users->flows[i].from), "to",
						       tg_texts_json(users->flows[i].to)));
	return json_pack("{s:b, s:o}", "complete", users->complete, "routes", flows);
}
