// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/scan/odd.h"

#include <string.h>

#include "fabric/names.h"
#include "fabric/tiers.h"

#define LEAST_LIKE 2 /* others that must agree */

/* A switch or a host, among its like. */
struct member {
	const struct tg_subnet_port *port;
	unsigned int count;
};

/* A host at a spine makes that a leaf, so every link from a leaf to a switch counts. */
static bool is_uplink(GHashTable *tiers, const struct tg_subnet_port *port)
{
	const unsigned int tier = tg_tier_of(tiers, port->node);

	return tg_subnet_is_switch(port->peer) &&
	       (tier == 1 || tg_tier_of(tiers, port->peer->node) > tier);
}

/* Nodes are alike if their names differ only in their numbers. g_free() it. */
static char *family_of(const char *name, size_t length)
{
	GString *family = g_string_new(NULL);

	for (size_t i = 0; i < length; i++)
		if (!g_ascii_isdigit(name[i]))
			g_string_append_c(family, g_ascii_tolower(name[i]));
	return g_string_free(family, FALSE);
}

static void join(GHashTable *groups, char *key, struct member member)
{
	GArray *group = g_hash_table_lookup(groups, key);

	if (group)
		g_free(key);
	else
		g_hash_table_insert(groups, key, group = g_array_new(FALSE, FALSE, sizeof(member)));
	g_array_append_val(group, member);
}

/* g_free() it. */
static char *kind_of(GHashTable *tiers, const struct tg_subnet_node *node, bool by_name)
{
	g_autofree char *family = NULL;
	char short_name[TG_NAME_SIZE];

	tg_short_name(short_name, node->name);
	family = family_of(short_name, by_name ? strlen(short_name) : 0);
	return g_strdup_printf("%u %u %s", tg_tier_of(tiers, node), node->last_port, family);
}

/* Switches of a tier and a size are alike. If enough have one family of names, they are apart. */
static void group_switches(GHashTable *groups, GHashTable *tiers, const struct tg_subnet *subnet)
{
	g_autoptr(GHashTable) sizes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	TG_EACH_SUBNET_NODE (subnet, node) {
		char *kind = kind_of(tiers, node, true);

		g_hash_table_replace(
			sizes, kind,
			GUINT_TO_POINTER(GPOINTER_TO_UINT(g_hash_table_lookup(sizes, kind)) + 1));
	}
	TG_EACH_SUBNET_NODE (subnet, node) {
		g_autofree char *kind = kind_of(tiers, node, true);
		struct member member = { node->ports, 0 };

		if (!tg_tier_of(tiers, node))
			continue;
		TG_EACH_SUBNET_PORT (node, port)
			member.count += is_uplink(tiers, port);
		join(groups,
		     kind_of(tiers, node,
			     GPOINTER_TO_UINT(g_hash_table_lookup(sizes, kind)) > LEAST_LIKE),
		     member);
	}
}

static void group_hosts(GHashTable *groups, const struct tg_subnet *subnet)
{
	g_autoptr(GHashTable) hosts =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	GHashTableIter each;
	void *name, *value;

	TG_EACH_SUBNET_NODE (subnet, node)
		TG_EACH_SUBNET_PORT (node, port) {
			const struct tg_port described = tg_subnet_describe(port);
			g_autofree char *host = g_strndup(
				described.name, port->peer ? tg_host_name_length(&described) : 0);
			struct member *member = g_hash_table_lookup(hosts, host);

			if (!*host)
				continue;
			if (!member)
				g_hash_table_insert(hosts, g_steal_pointer(&host),
						    member = g_new0(struct member, 1));
			member->port = member->port ?: port;
			member->count++;
		}
	for (g_hash_table_iter_init(&each, hosts); g_hash_table_iter_next(&each, &name, &value);)
		join(groups, family_of(name, strlen(name)), *(struct member *)value);
}

/* The count that over half of them have, or 0. */
static unsigned int usual_count(const GArray *group, unsigned int *agreeing)
{
	const struct member *members = (const struct member *)(void *)group->data;
	unsigned int usual = 0, lead = 0;

	for (guint i = 0; i < group->len; i++) {
		usual = lead ? usual : members[i].count;
		lead += members[i].count == usual ? 1 : -1;
	}
	*agreeing = 0;
	for (guint i = 0; i < group->len; i++)
		*agreeing += members[i].count == usual;
	return *agreeing >= LEAST_LIKE && 2 * *agreeing > group->len ? usual : 0;
}

static void find_empty(GHashTable *tiers, const GArray *group, const struct tg_subnet_node *node,
		       struct tg_odd_one *odd)
{
	unsigned int found = 0;

	TG_EACH_SUBNET_PORT (node, port) {
		unsigned int others = 0;

		for (guint i = 0; !port->peer && i < group->len; i++)
			others += is_uplink(tiers, &g_array_index(group, struct member, i)
							    .port->node->ports[port->number]);
		if (2 * others > group->len && found + 1 < sizeof(odd->empty))
			odd->empty[found++] = port->number;
	}
}

static void judge(GHashTable *tiers, const GArray *group, GArray *found)
{
	unsigned int like;
	const unsigned int usual = usual_count(group, &like);

	for (guint i = 0; i < group->len; i++) {
		const struct member *member = &g_array_index(group, struct member, i);
		struct tg_odd_one odd = { tg_subnet_describe(member->port), member->count, usual,
					  .like = like };

		if (member->count >= usual)
			continue;
		if (tg_subnet_is_switch(member->port))
			find_empty(tiers, group, member->port->node, &odd);
		g_array_append_val(found, odd);
	}
}

static void free_group(void *group)
{
	g_array_unref(group);
}

static int switches_first(const void *first, const void *second)
{
	const struct tg_odd_one *a = first, *b = second;

	return (int)b->port.type - (int)a->port.type ?: strverscmp(a->port.name, b->port.name);
}

GArray *tg_find_odd_ones(const struct tg_subnet *subnet)
{
	g_autoptr(GHashTable) groups =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_group);
	g_autoptr(GHashTable) tiers = tg_find_tiers(subnet);
	GArray *found = g_array_new(FALSE, FALSE, sizeof(struct tg_odd_one));
	GHashTableIter each;
	void *group;

	group_switches(groups, tiers, subnet);
	group_hosts(groups, subnet);
	for (g_hash_table_iter_init(&each, groups); g_hash_table_iter_next(&each, NULL, &group);)
		judge(tiers, group, found);
	g_array_sort(found, switches_first);
	return found;
}
