// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include <inttypes.h>

#include "tools/path/path.h"
#include "tools/print/columns.h"
#include "tools/print/hosts.h"

#define MOST_TABLES 8 /* routes; more get a line each */
#define MOST_ROWS 30 /* of a list, without --all */
#define LONGEST_NAMES 60 /* in the heading */

static void print_heading(const struct tg_job *job)
{
	g_autoptr(GPtrArray) names = tg_hosts_names(&job->hosts);
	const struct tg_period *period = &job->troubles.period;
	struct tg_text hosts = names->len ? tg_hosts_text(names) : tg_text("hosts that have left");

	if (names->len > 2)
		hosts = strlen(hosts.str) > LONGEST_NAMES ?
				tg_text("%u hosts", names->len) :
				tg_text("%u hosts (%s)", names->len, hosts.str);
	if (job->troubles.list)
		tg_print_paragraph(tg_text("For %s, from %s to %s:", hosts.str,
					   tg_date_text(period->since ?: 1).str,
					   tg_date_text(period->until).str)
					   .str,
				   "");
	else
		tg_print_paragraph(
			tg_text("For %s, with %s: %s, on %s.", hosts.str,
				tg_count_text(job->hosts.adapter_count, "adapter").str,
				tg_count_text(tg_trace_count(&job->trace, TG_ROUTE_ARRIVES),
					      "route")
					.str,
				tg_count_text(job->used->len, "cable").str)
				.str,
			"");
}

static void print_indented(struct tg_columns *table)
{
	g_auto(GStrv) lines = tg_columns_lines(table);

	for (char **line = lines; *line; line++)
		tg_print("  %s", *line);
}

static void print_hops(const struct tg_job *job, const struct tg_traced_route *route)
{
	struct tg_columns table = { 0 };

	putchar('\n');
	tg_print("From %s to %s, LID %u:", tg_path_port_text(route->exits[0]).str,
		 tg_path_port_text(route->to).str, route->lid);
	tg_columns_add(&table, "OUT\tIN\tHEALTH");
	for (unsigned int i = 0; i < route->count; i++) {
		tg_columns_put(&table, tg_path_port_text(route->exits[i]));
		tg_columns_put(&table, tg_path_port_text(route->exits[i]->peer));
		tg_columns_put(&table, tg_path_health_text(job, route->exits[i]));
	}
	print_indented(&table);
	if (route->end)
		tg_print("  The route %s.", tg_route_end_text(route).str);
}

static void print_in_line(const struct tg_job *job, const struct tg_traced_route *route)
{
	static const char *const marks[] = { "", " (unread)", "", " (bad)" };
	struct tg_text line = { "" };

	for (unsigned int i = 0; i < route->count; i++)
		tg_text_add(&line, " > ", "%s%s", tg_path_port_text(route->exits[i]).str,
			    marks[tg_path_health(job, route->exits[i])]);
	if (route->end)
		tg_text_add(&line, "; ", "the route to %s %s", tg_path_port_text(route->to).str,
			    tg_route_end_text(route).str);
	else
		tg_text_add(&line, " > ", "%s", tg_path_port_text(route->to).str);
	tg_print("  %s", line.str);
}

static void print_rest(guint count, const char *what)
{
	if (count)
		tg_print("  (--all adds %s.)", tg_count_text(count, what).str);
}

/* A long list leaves out the sound ones. */
static void print_cables(const struct tg_job *job, const GArray *cables, bool all)
{
	const struct tg_path_cable *list = (const struct tg_path_cable *)(void *)cables->data;
	struct tg_columns table = { 0 };
	guint shown = 0;

	while (shown < cables->len &&
	       (all || cables->len <= MOST_ROWS || (shown < MOST_ROWS && list[shown].health)))
		shown++;
	if (!shown) {
		tg_print("No cable is bad or unread; --all lists all %u.", cables->len);
		return;
	}
	tg_columns_add(&table, "CABLE\t>ROUTES\tHEALTH");
	for (guint i = 0; i < shown; i++) {
		tg_columns_put(&table, tg_path_cable_text(list[i].port));
		tg_cell(&table, "%u", list[i].routes);
		tg_columns_put(&table, tg_path_health_text(job, list[i].port));
	}
	print_indented(&table);
	print_rest(cables->len - shown,
		   shown < cables->len && list[shown].health ? "more cable" : "sound cable");
}

static bool has_idle_cable(const GArray *cables)
{
	for (guint i = 0; i < cables->len; i++)
		if (!g_array_index(cables, struct tg_path_cable, i).routes)
			return true;
	return false;
}

static void print_present(const struct tg_job *job, bool all)
{
	const GArray *routes = job->trace.each;
	const guint count = routes ? routes->len : 0;

	if (count > MOST_TABLES) {
		putchar('\n');
		tg_print("Each route, by the ports at which it leaves:");
	}
	for (guint i = 0; i < count; i++)
		(count > MOST_TABLES ? print_in_line : print_hops)(
			job, &g_array_index(routes, struct tg_traced_route, i));
	/* The tables of hops lack only the cable of an adapter that has no route. */
	if (!count || count > MOST_TABLES || all || has_idle_cable(job->used)) {
		putchar('\n');
		print_cables(job, job->used, all);
	}
	if (!job->bad_alternatives->len)
		return;
	putchar('\n');
	tg_print("If the SM routes adaptively, their traffic could also cross these:");
	print_cables(job, job->bad_alternatives, all);
}

static struct tg_text trouble_text(const struct tg_trouble *trouble)
{
	struct tg_text text = tg_trouble_kinds_text(trouble);

	if (trouble->evidence)
		tg_text_add(&text, " ", "(%s)", trouble->evidence);
	if (trouble->traps)
		tg_text_add(&text, "; ", "%s", tg_count_text(trouble->traps, "trap").str);
	if (trouble->losses > 1)
		tg_text_add(&text, "; ", "%" PRIu64 " losses", trouble->losses);
	if (trouble->errors)
		tg_text_add(&text, "; ", "%s", tg_count_text(trouble->errors, "error").str);
	return text;
}

/* A switch that was gone stands for those of its cables that were merely down. */
static bool is_folded(const struct tg_job *job, const struct tg_trouble *trouble)
{
	const GPtrArray *lists[] = { job->crossed, job->maybe_crossed };

	if (trouble->kinds & ~(1u << TG_CAUSE_DOWN | 1u << TG_TROUBLE_LOSS))
		return false;
	for (size_t list = 0; list < G_N_ELEMENTS(lists); list++)
		for (guint i = 0;
		     i < lists[list]->len && tg_trouble_is_switch(lists[list]->pdata[i]); i++) {
			const struct tg_trouble *sw = lists[list]->pdata[i];

			if (sw->kinds >> TG_TROUBLE_GONE & 1 &&
			    (sw->ends[0].id.guid == trouble->ends[0].id.guid ||
			     sw->ends[0].id.guid == trouble->ends[1].id.guid))
				return true;
		}
	return false;
}

static void print_troubles(const struct tg_job *job, const GPtrArray *troubles, const char *title,
			   bool all)
{
	struct tg_columns table = { 0 };
	guint shown = 0;

	putchar('\n');
	tg_print("%s:%s", title, troubles->len ? "" : " no trouble is recorded.");
	for (guint i = 0; i < troubles->len && (all || shown < MOST_ROWS); i++) {
		const struct tg_trouble *trouble = troubles->pdata[i];

		if (!all && is_folded(job, trouble))
			continue;
		if (!shown++)
			tg_columns_add(&table, "WHERE\tFROM\tUNTIL\tTROUBLE");
		tg_columns_put(&table, tg_trouble_place_text(trouble));
		tg_columns_put(&table, tg_clock_text(trouble->from));
		tg_columns_put(&table,
			       trouble->until ? tg_clock_text(trouble->until) : tg_text("now"));
		tg_columns_put(&table, trouble_text(trouble));
	}
	if (shown)
		print_indented(&table);
	if (shown < MOST_ROWS && shown < troubles->len)
		tg_print("  (--all adds %s of switches that were gone.)",
			 tg_count_text(troubles->len - shown, "cable").str);
	else
		print_rest(troubles->len - shown, "more cable");
}

void tg_path_print_text(const struct tg_job *job, bool all)
{
	print_heading(job);
	if (job->troubles.list) {
		print_troubles(job, job->crossed, "Did cross (their own links and switches)", all);
		print_troubles(job, job->maybe_crossed,
			       "Could have crossed (between their switches)", all);
	} else {
		print_present(job, all);
	}
	putchar('\n');
	for (guint i = 0; i < job->doubts->len; i++)
		tg_print_paragraph(job->doubts->pdata[i], "");
	tg_print("%s", job->verdict.str);
}
