// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/page/state.h"

#include "fabric/names.h"
#include "fabric/tiers.h"
#include "tools/print/rows.h"

#define GONE "gone"
#define UNREAD "unread"

static void free_item(void *data)
{
	struct tg_page_item *item = data;

	g_clear_pointer(&item->lost, g_array_unref);
	g_ptr_array_unref(item->evidence);
	g_free(item->word);
	g_free(item);
}

void tg_state_init(struct tg_fabric_state *state, struct tg_subnet *subnet)
{
	*state = (struct tg_fabric_state){ subnet, .notes = g_ptr_array_new_with_free_func(g_free),
					   .items = g_ptr_array_new_with_free_func(free_item),
					   .covered = tg_port_table_new(g_free),
					   .gone = g_hash_table_new(NULL, NULL) };
}

void tg_state_clear(struct tg_fabric_state *state)
{
	tg_subnet_free(state->subnet);
	g_ptr_array_unref(state->notes);
	g_ptr_array_unref(state->items);
	g_hash_table_unref(state->covered);
	g_hash_table_unref(state->gone);
}

void tg_state_note(struct tg_fabric_state *state, const char *text)
{
	g_ptr_array_add(state->notes, g_strdup(text));
}

const char *tg_level_name(enum tg_level level)
{
	static const char *const names[] = { "well", "aside", "doubt", "fault" };

	return names[level];
}

static const struct tg_subnet_port *find(const struct tg_fabric_state *state,
					 const struct tg_port *port)
{
	return state->subnet ? tg_subnet_find(state->subnet, port->id) : NULL;
}

const struct tg_subnet_node *tg_state_switch(const struct tg_fabric_state *state,
					     const struct tg_port *port)
{
	const struct tg_subnet_port *found = find(state, port);

	return tg_subnet_is_switch(found) ? found->node : NULL;
}

static void cover(struct tg_fabric_state *state, struct tg_port_id id)
{
	struct tg_port_id *key = g_new(struct tg_port_id, 1);

	*key = id;
	g_hash_table_replace(state->covered, key, key);
}

static bool is_covered(const struct tg_fabric_state *state, const struct tg_subnet_port *port)
{
	const struct tg_port_id id = tg_subnet_id(port);

	return g_hash_table_contains(state->covered, &id);
}

static struct tg_page_item *add(struct tg_fabric_state *state, enum tg_level level,
				const char *word, const struct tg_port ends[2])
{
	struct tg_page_item *item = g_new(struct tg_page_item, 1);

	*item = (struct tg_page_item){ level, .word = g_strdup(word), .ends = { ends[0], ends[1] },
				       .evidence = g_ptr_array_new_with_free_func(g_free) };
	g_ptr_array_add(state->items, item);
	return item;
}

struct tg_page_item *tg_state_add_node(struct tg_fabric_state *state, const struct tg_port *port,
				       const char *word)
{
	struct tg_page_item *item = add(state, TG_LEVEL_DOUBT, word, (struct tg_port[2]){ *port });

	item->whole_node = true;
	return item;
}

/* A switch that is only expected has cables, and none of them has a link. */
static bool is_absent(const struct tg_subnet_node *node)
{
	bool cabled = false;

	if (!node || node->type != TG_NODE_SWITCH || node->ports->lid)
		return false;
	TG_EACH_SUBNET_PORT (node, port) {
		if (port->peer && port->state != TG_PORT_DOWN)
			return false;
		cabled |= !!port->peer;
	}
	return cabled;
}

static struct tg_page_item *item_of_absent(struct tg_fabric_state *state,
					   const struct tg_subnet_node *node)
{
	struct tg_page_item *item = g_hash_table_lookup(state->gone, node);
	const struct tg_port described = tg_subnet_describe(node->ports);

	if (item)
		return item;
	item = tg_state_add_node(state, &described, "not found");
	item->lost = g_array_new(FALSE, FALSE, sizeof(item->ends));
	g_hash_table_insert(state->gone, (void *)node, item);
	TG_EACH_SUBNET_PORT (node, port)
		if (port->peer) {
			const struct tg_port ends[] = { tg_subnet_describe(port),
							tg_subnet_describe(port->peer) };

			g_array_append_vals(item->lost, ends, 1);
			cover(state, ends[0].id);
		}
	g_snprintf(item->extent, sizeof(item->extent), "%u %s", item->lost->len,
		   item->lost->len == 1 ? "cable" : "cables");
	tg_item_say(item,
		    tg_text("The switch cannot be reached. It should have %s.", item->extent).str);
	tg_item_say(
		item,
		"Check its power, and its links to the rest of the fabric, before you touch a cable.");
	return item;
}

/* Returns false unless the cable ends at a switch that is gone. */
static bool blame_switch(struct tg_fabric_state *state, const struct tg_port ends[2],
			 enum tg_level level)
{
	bool blamed = false;

	for (unsigned int side = 0; side < 2; side++) {
		const struct tg_subnet_node *node = tg_state_switch(state, &ends[side]);
		struct tg_page_item *item = is_absent(node) ? item_of_absent(state, node) : NULL;

		if (!item)
			continue;
		blamed = true;
		item->level = strcmp(item->word, GONE) != 0 ? level : MAX(item->level, level);
		g_free(item->word);
		item->word = g_strdup(GONE);
	}
	return blamed;
}

static enum tg_level level_of(const struct tg_record *row)
{
	const enum tg_state worse = MAX(row->end.state, row->peer.state);

	if (tg_record_is_muted(row))
		return TG_LEVEL_ASIDE;
	if (tg_record_alarms(row))
		return TG_LEVEL_FAULT;
	if (row->admin.unexplained)
		return TG_LEVEL_DOUBT;
	return worse >= TG_NOISY || row->end.chronic ? TG_LEVEL_FAULT : TG_LEVEL_ASIDE;
}

struct tg_page_item *tg_state_add_cable(struct tg_fabric_state *state, const struct tg_record *row,
					const char *word)
{
	const struct tg_port ends[] = { row->end.port, row->peer.port };

	cover(state, ends[0].id);
	cover(state, ends[1].id);
	if (row->outage == TG_OUTAGE_SWITCH && blame_switch(state, ends, level_of(row)))
		return NULL;
	return add(state, level_of(row),
		   row->outage == TG_OUTAGE_HOST && !tg_record_alarms(row) ? "host off" : word,
		   ends);
}

struct tg_page_item *tg_state_add_unread(struct tg_fabric_state *state, const struct tg_port *port,
					 const char *why)
{
	const struct tg_subnet_port *found = find(state, port);
	const guint count = state->items->len;
	struct tg_page_item *item = count ? state->items->pdata[count - 1] : NULL;
	struct tg_port ends[2] = { *port };

	if (found && found->peer)
		ends[1] = tg_subnet_describe(found->peer);
	cover(state, port->id);
	/* The two ends of a cable come one after the other. */
	if (!item || strcmp(item->word, UNREAD) != 0 || !tg_same_port(item->ends[1].id, port->id))
		item = add(state, TG_LEVEL_DOUBT, UNREAD, ends);
	tg_item_say(item, tg_text("%s is unread, so its cable may be bad: %s.",
				  tg_short_port_text(port).str, why)
				  .str);
	return item;
}

/* Frees the text, and returns another. */
static char *shorten(char *text, const struct tg_port *port)
{
	g_autofree char *name = g_strchomp(g_strdup(port->name));
	g_auto(GStrv) parts = NULL;
	char short_name[TG_NAME_SIZE];

	tg_short_name(short_name, name);
	if (!strcmp(name, short_name))
		return text;
	parts = g_strsplit(text, name, 0);
	g_free(text);
	return g_strjoinv(short_name, parts);
}

void tg_item_say(struct tg_page_item *item, const char *text)
{
	g_ptr_array_add(item->evidence,
			shorten(shorten(g_strdup(text), &item->ends[0]), &item->ends[1]));
}

void tg_item_say_hint(struct tg_page_item *item, const struct tg_hint *hint)
{
	tg_item_say(item, tg_text("Evidence: %s.", hint->evidence.str).str);
	tg_item_say(item, tg_text("Hint: %s. %s", hint->summary, hint->advice).str);
}

/* A link gets some time to come back before it is a finding. Until then it is not well either. */
static void add_if_inactive(struct tg_fabric_state *state, const struct tg_subnet_port *port)
{
	if (!port->peer || port->state == TG_PORT_ACTIVE || !tg_subnet_is_first_end(port) ||
	    is_covered(state, port) || is_covered(state, port->peer))
		return;
	tg_item_say(
		add(state, TG_LEVEL_DOUBT, "unconfirmed",
		    (struct tg_port[]){ tg_subnet_describe(port), tg_subnet_describe(port->peer) }),
		"The link was not found Active. It may have just gone, or a node does not answer.");
}

static int worst_first(const void *first, const void *second)
{
	const struct tg_page_item *a = *(void *const *)first, *b = *(void *const *)second;

	return (int)b->level - (int)a->level ?: !!b->lost - !!a->lost;
}

void tg_state_complete(struct tg_fabric_state *state)
{
	if (state->subnet) {
		TG_EACH_SUBNET_NODE (state->subnet, node)
			if (is_absent(node))
				item_of_absent(state, node);
		TG_EACH_SUBNET_NODE (state->subnet, node)
			TG_EACH_SUBNET_PORT (node, port)
				add_if_inactive(state, port);
	}
	/* The sort is stable, so the source's order stays within a level. */
	g_ptr_array_sort(state->items, worst_first);
	for (guint i = 0; i < state->items->len; i++) {
		struct tg_page_item *item = state->items->pdata[i];

		item->number = i + 1;
		if (item->level > TG_LEVEL_ASIDE)
			state->level = MAX(state->level, item->level);
	}
}

static void add_count(struct tg_text *list, unsigned int count, const char *one,
		      const char *several)
{
	if (count)
		tg_text_add(list, ", ", "%u %s", count, count == 1 ? one : several);
}

struct tg_text tg_state_tally(const struct tg_fabric_state *state)
{
	unsigned int nodes[TG_LEVEL_FAULT + 1] = { 0 }, cables[TG_LEVEL_FAULT + 1] = { 0 };
	struct tg_text list = { "" };

	for (guint i = 0; i < state->items->len; i++) {
		const struct tg_page_item *item = state->items->pdata[i];

		(item->whole_node ? nodes : cables)[item->level]++;
	}
	add_count(&list, nodes[TG_LEVEL_FAULT], "switch is gone", "switches are gone");
	add_count(&list, cables[TG_LEVEL_FAULT], "cable is bad", "cables are bad");
	add_count(&list, nodes[TG_LEVEL_DOUBT], "node is in doubt", "nodes are in doubt");
	add_count(&list, cables[TG_LEVEL_DOUBT], "cable is in doubt", "cables are in doubt");
	return list;
}
