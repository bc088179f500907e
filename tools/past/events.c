// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/past/events.h"

#include "config/port-spec.h"
#include "history/stats-table.h"
#include "tools/past/files.h"
#include "tools/print/words.h"

#define MOST_EARLIER 1000 /* of a cable's routine events, and as many of its others */

struct search {
	const struct tg_event *first_live; /* or NULL */
	const struct tg_record *cable;
	const struct tg_port_spec *spec;
	tg_time since;
	tg_event_fn *each;
	void *data;
	struct tg_stats_table *table;
};

GArray *tg_events_new(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct tg_event));
}

void tg_events_add(void *events, const struct tg_event *event)
{
	g_array_append_vals(events, event, 1);
}

static const struct tg_event *first_of(const GArray *events)
{
	return events->len ? &g_array_index(events, struct tg_event, 0) : NULL;
}

static bool matches(const struct tg_port_spec *spec, const struct tg_port *port)
{
	return port->id.guid && tg_port_spec_match(spec, port);
}

/* Each run numbers its events from 1, and an earlier run has earlier times. */
static bool is_wanted(const struct search *search, const struct tg_event *event)
{
	const struct tg_event *live = search->first_live;

	if (event->time < search->since / TG_MSEC * TG_MSEC ||
	    (live && event->time >= live->time && event->number >= live->number))
		return false;
	if (search->cable)
		return tg_event_concerns(event, &search->cable->end.port,
					 &search->cable->peer.port);
	return !search->spec || matches(search->spec, &event->port) ||
	       matches(search->spec, &event->peer);
}

static void take_entry(void *data, const struct tg_entry *entry)
{
	const struct search *search = data;
	struct tg_stats *stats = search->table ? tg_stats_table_find(search->table, entry) : NULL;

	if (stats)
		tg_stats_add(stats, entry, 0);
	if (tg_entry_is_event(entry) && is_wanted(search, &entry->event))
		search->each(search->data, &entry->event);
}

static bool run(struct search *search, bool (*find)(GPtrArray *paths, GError **error),
		GError **error)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

	return find(paths, error) && tg_past_read(paths, take_entry, search, error);
}

bool tg_past_events(const GArray *live, const char *port, tg_time since, tg_event_fn *each,
		    void *data, GError **error)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	struct tg_record cable;

	if (!tg_past_ask(paths, error) ||
	    (paths->len && port && !tg_ask_record(tg_request_new("port", port), &cable, error)))
		return false;
	return tg_past_read(paths, take_entry,
			    &(struct search){ first_of(live), port ? &cable : NULL, NULL, since,
					      each, data, NULL },
			    error);
}

bool tg_past_events_in_files(const char *port, tg_time since, tg_event_fn *each, void *data,
			     GError **error)
{
	const struct tg_port_spec spec =
		port ? tg_numbered_port_option(port, "the history") : (struct tg_port_spec){ 0 };

	return run(&(struct search){ NULL, NULL, port ? &spec : NULL, since, each, data, NULL },
		   tg_past_find, error);
}

static void thin_out(GArray *events)
{
	struct tg_event *event = (struct tg_event *)(void *)events->data;
	unsigned int counts[2] = { 0 };
	guint first = events->len;

	for (guint i = events->len; i--;)
		if (counts[tg_event_is_routine(event[i].kind)]++ < MOST_EARLIER)
			event[--first] = event[i];
	g_array_remove_range(events, 0, first);
}

static void add_earlier(void *data, const struct tg_event *event)
{
	GArray *events = data;

	tg_events_add(events, event);
	if (events->len == 4 * MOST_EARLIER)
		thin_out(events);
}

static void copy_stats(const struct tg_stats_table *table, const struct tg_record *cable,
		       struct tg_stats *stats)
{
	const struct tg_port_id port = cable->end.port.id, peer = cable->peer.port.id;
	const struct tg_stats *found =
		tg_stats_table_find_port(table, port) ?: tg_stats_table_find_port(table, peer);

	/* The port may have had another cable. */
	for (unsigned int side = 0; found && peer.guid && side < 2; side++) {
		const struct tg_port_id end = found->ends[side].id;

		if (end.guid && !tg_same_port(end, port) && !tg_same_port(end, peer))
			found = NULL;
	}
	if (!found)
		return;
	*stats = *found;
	tg_stats_advance(stats, tg_wall_now(), 0);
}

bool tg_past_of_cable(const struct tg_record *cable, GArray *events, struct tg_stats *stats,
		      GError **error)
{
	g_autoptr(GArray) earlier = tg_events_new();
	struct tg_stats_table table;
	bool good;

	tg_stats_table_init(&table, UINT32_MAX);
	good = run(
		&(struct search){ first_of(events), cable, NULL, 0, add_earlier, earlier, &table },
		tg_past_ask, error);
	thin_out(earlier);
	g_array_prepend_vals(events, earlier->data, earlier->len);
	copy_stats(&table, cable, stats);
	tg_stats_table_clear(&table);
	return good;
}
