// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Judges a period: which of the history's troubles the hosts' traffic did cross, or could have. */
#include <inttypes.h>

#include "tools/past/events.h"
#include "tools/past/files.h"
#include "tools/path/alternatives.h"
#include "tools/path/coverage.h"
#include "tools/path/path.h"
#include "tools/print/rows.h"

#define MOST_GAPS 4 /* that get a sentence each */
#define OUT_OF_ROUTING ~(1u << TG_TROUBLE_SUSPECT) /* any other kind can make routes go round */

struct reader {
	struct tg_troubles *troubles;
	struct tg_coverage coverage;
};

static void take_line(void *data, const struct tg_entry *entry)
{
	struct reader *reader = data;

	tg_troubles_add_line(reader->troubles, entry);
	tg_coverage_add(&reader->coverage, entry);
}

static void take_live(void *reader, const struct tg_event *event)
{
	take_line(reader, &(struct tg_entry){ .event = *event });
}

/* The running process's file comes first. Without one, it has only its latest events. */
static bool read_lines(struct reader *reader, GError **error)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free),
			     others = g_ptr_array_new_with_free_func(g_free);

	if (!tg_past_ask(paths, error) || (tg_history_option && !tg_past_find(others, error)))
		return false;
	if (!paths->len && others->len)
		return tg_set_error(
			error, "--history adds to the running history, and that is switched off");
	if (!paths->len)
		return tg_ask_events(tg_request_new("events", NULL), take_live, reader, error);
	for (guint i = 0; i < others->len; i++)
		g_ptr_array_add(paths, g_strdup(others->pdata[i]));
	return tg_past_read(paths, take_line, reader, error);
}

static bool read_history(struct tg_job *job, GError **error)
{
	struct reader reader = { .troubles = &job->troubles };
	bool good;

	tg_coverage_init(&reader.coverage);
	good = read_lines(&reader, error);
	job->gaps = tg_coverage_gaps(&reader.coverage, job->troubles.period);
	tg_coverage_clear(&reader.coverage);
	for (guint i = 0; i < job->rows->len; i++)
		tg_troubles_add_row(&job->troubles, tg_row_at(job->rows, i));
	tg_troubles_end(&job->troubles);
	return good;
}

/* Which end is an adapter of the hosts, or -1. The history also knows those that have left. */
static int own_side(struct tg_job *job, const struct tg_trouble *trouble)
{
	for (int side = 0; side < 2; side++)
		if (trouble->ends[side].type == TG_NODE_HOST &&
		    tg_selection_match(job->selection, &trouble->ends[side]))
			return side;
	return -1;
}

static const struct tg_subnet_node *switch_at(const struct tg_job *job, const struct tg_port *end)
{
	const struct tg_subnet_port *port =
		tg_subnet_find(job->subnet, (struct tg_port_id){ end->id.guid, 0 });

	return port && port->node->type == TG_NODE_SWITCH ? port->node : NULL;
}

/* Where the hosts' adapters are, and where they have been since the period began. */
struct places {
	GHashTable
		*of_adapter; /* from its GUID to its switch's, or to NULL if it has had several */
	GHashTable *certain; /* the GUIDs of switches that some adapter has not left */
	GHashTable *all;
};

static void add_place(struct tg_job *job, struct places *places, const uint64_t *adapter,
		      const uint64_t *leaf)
{
	const struct tg_subnet_node *node = switch_at(job, &(struct tg_port){ .id.guid = *leaf });
	void *before;

	if (node)
		tg_leaves_add(&job->trace.leaves, node);
	g_hash_table_add(places->all, (void *)leaf);
	if (g_hash_table_lookup_extended(places->of_adapter, adapter, NULL, &before) &&
	    (!before || *(uint64_t *)before != *leaf))
		leaf = NULL;
	g_hash_table_insert(places->of_adapter, (void *)adapter, (void *)leaf);
}

static void find_places(struct tg_job *job, struct places *places)
{
	GHashTableIter iterator;
	void *leaf;

	TG_EACH_HOST(&job->hosts, host)
	TG_EACH_ADAPTER(host, adapter)
	add_place(job, places, &adapter->guid, &tg_subnet_end_port(adapter->peer)->guid);
	for (guint i = 0; i < job->troubles.list->len; i++) {
		const struct tg_trouble *trouble = job->troubles.list->pdata[i];
		const int side = own_side(job, trouble);

		if (side >= 0 && trouble->ends[!side].id.guid &&
		    (trouble->kinds || trouble->last_line >= job->troubles.period.since))
			add_place(job, places, &trouble->ends[side].id.guid,
				  &trouble->ends[!side].id.guid);
	}
	for (g_hash_table_iter_init(&iterator, places->of_adapter);
	     g_hash_table_iter_next(&iterator, NULL, &leaf);)
		if (leaf)
			g_hash_table_add(places->certain, leaf);
}

static GHashTable *cables_out(const struct tg_job *job)
{
	GHashTable *out = g_hash_table_new(NULL, NULL);

	for (guint i = 0; i < job->troubles.list->len; i++) {
		const struct tg_trouble *trouble = job->troubles.list->pdata[i];
		struct tg_subnet_port *port = tg_subnet_find(job->subnet, trouble->ends[0].id);

		if (port && trouble->kinds & OUT_OF_ROUTING)
			g_hash_table_add(out, port);
	}
	return out;
}

/* Of a switch that is no longer known, it is only known what it was joined to. */
static bool could_cross(const struct tg_job *job, const struct tg_alternatives *alternatives,
			const struct tg_trouble *trouble)
{
	const struct tg_subnet_node *one = switch_at(job, &trouble->ends[0]),
				    *other = switch_at(job, &trouble->ends[1]);

	if (trouble->ends[0].type == TG_NODE_HOST || trouble->ends[1].type == TG_NODE_HOST)
		return false;
	return (one || other) && tg_alternatives_cross(alternatives, one ?: other, other ?: one);
}

static int earliest_first(const void *first, const void *second)
{
	const struct tg_trouble *a = *(void *const *)first, *b = *(void *const *)second;

	return tg_trouble_is_switch(b) - tg_trouble_is_switch(a) ?:
		       (a->from > b->from) - (a->from < b->from);
}

static void sort_troubles(struct tg_job *job)
{
	g_autoptr(GHashTable) of_adapter = g_hash_table_new(g_int64_hash, g_int64_equal),
			      certain = g_hash_table_new(g_int64_hash, g_int64_equal),
			      all = g_hash_table_new(g_int64_hash, g_int64_equal),
			      out = cables_out(job);
	struct tg_alternatives alternatives;

	find_places(job, &(struct places){ of_adapter, certain, all });
	for (guint i = 0; i < job->trace.leaves.nodes->len; i++)
		tg_troubles_find_cut_off(&job->troubles, job->trace.leaves.nodes->pdata[i]);
	tg_alternatives_make(&alternatives, job->subnet, &job->trace, out);
	for (guint i = 0; i < job->troubles.list->len; i++) {
		struct tg_trouble *trouble = job->troubles.list->pdata[i];
		const uint64_t *guid = tg_trouble_is_switch(trouble) ? &trouble->ends[0].id.guid :
								       &(uint64_t){ 0 };

		if (!trouble->kinds)
			continue;
		if (own_side(job, trouble) >= 0 || g_hash_table_contains(certain, guid))
			g_ptr_array_add(job->crossed, trouble);
		else if (g_hash_table_contains(all, guid) ||
			 could_cross(job, &alternatives, trouble))
			g_ptr_array_add(job->maybe_crossed, trouble);
	}
	tg_alternatives_clear(&alternatives);
	g_ptr_array_sort(job->crossed, earliest_first);
	g_ptr_array_sort(job->maybe_crossed, earliest_first);
}

/* It is not stored since when a port has been silent, so it may have been so then. */
static unsigned int count_unread(const struct tg_job *job)
{
	unsigned int count = 0;

	TG_EACH_SUBNET_NODE (job->subnet, node)
		TG_EACH_SUBNET_PORT (node, port)
			count += port->peer && tg_subnet_is_first_end(port) &&
				 tg_path_uses(job, port) &&
				 tg_path_health(job, port) == TG_RESULT_UNKNOWN;
	return count;
}

static void add_doubts(struct tg_job *job)
{
	const unsigned int unread = count_unread(job);

	if (unread)
		tg_path_doubt(job, "The counters or the speed of %s cannot be read at present.",
			      tg_count_text(unread, "cable").str);
	for (guint i = 0; i < MIN(job->gaps->len, MOST_GAPS); i++) {
		const struct tg_period *gap = &g_array_index(job->gaps, struct tg_period, i);

		tg_path_doubt(
			job,
			"The history does not show that the cables were watched from %s to %s.",
			tg_clock_text(gap->since ?: 1).str, tg_clock_text(gap->until).str);
	}
	if (job->gaps->len > MOST_GAPS)
		tg_path_doubt(job, "It has %s of that kind.",
			      tg_count_text(job->gaps->len - MOST_GAPS, "more gap").str);
	if (job->troubles.missed)
		tg_path_doubt(job, "The history lacks %s of that time.",
			      tg_count_text(job->troubles.missed, "event").str);
}

static struct tg_text first_text(const GPtrArray *troubles)
{
	return tg_text("%s, %s %s (%s)", tg_count_text(troubles->len, "place").str,
		       troubles->len > 1 ? "such as" : "namely",
		       tg_trouble_place_text(troubles->pdata[0]).str,
		       tg_trouble_kinds_text(troubles->pdata[0]).str);
}

static void give_verdict(struct tg_job *job)
{
	job->result = job->crossed->len	      ? TG_RESULT_BAD :
		      job->maybe_crossed->len ? TG_RESULT_POSSIBLE :
		      job->doubts->len	      ? TG_RESULT_UNKNOWN :
						TG_RESULT_SOUND;
	if (job->crossed->len)
		job->verdict = tg_text(
			"It may have been the fabric: their traffic did cross trouble in %s%s.",
			first_text(job->crossed).str,
			job->maybe_crossed->len ? tg_text(", and could have crossed it in %u more",
							  job->maybe_crossed->len)
							  .str :
						  "");
	else if (job->maybe_crossed->len)
		job->verdict = tg_text(
			"It may have been the fabric: their routes could have crossed trouble in %s.",
			first_text(job->maybe_crossed).str);
	else if (job->doubts->len)
		job->verdict = tg_text(
			"No trouble is recorded on any cable that they could have used, but not everything could be checked.");
	else
		job->verdict = tg_text(
			"Nothing went wrong in that time on any cable that they could have used.");
}

bool tg_path_judge_past(struct tg_job *job, struct tg_period period, GError **error)
{
	period.until = tg_earlier(period.until, tg_wall_now());
	if (period.since > period.until)
		return tg_set_error(error, "%s is in the future", tg_date_text(period.since).str);
	tg_troubles_init(&job->troubles, period, &job->status);
	job->crossed = g_ptr_array_new();
	job->maybe_crossed = g_ptr_array_new();
	if (!read_history(job, error))
		return false;
	sort_troubles(job);
	if (!tg_path_check_names(job, error))
		return false;
	add_doubts(job);
	give_verdict(job);
	return true;
}
