// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report as one page: the present state, and then the history. */
#include <inttypes.h>

#include "tools/page/page.h"
#include "tools/report/present.h"
#include "tools/report/ranking.h"

static const char key[] =
	"<p class=\"key\"><span><b class=\"signs\">&#9646;</b> traps, flaps and errors, a step "
	"higher for ten times as many</span> <span><b class=\"bad\">&#9646;</b> became bad</span> "
	"<span><b class=\"drained\">&#9472;</b> drained</span> "
	"<span><b class=\"disabled\">&#9644;</b> disabled</span> "
	"<span><b class=\"down\">&#9642;&#9642;&#9642;</b> down</span> "
	"<span><b class=\"repair\">&#9660;</b> put back</span> "
	"<span><b class=\"relapse\">&#9670;</b> relapsed</span></p>\n";

/* One end of a bad cable. */
struct link {
	const struct tg_port *port, *peer;
	guint rank;
	guint count, worst; /* of the links of its switch, and their best rank */
};

struct past {
	const struct tg_ranking *ranking;
	GHashTable *ranks; /* of the cables that are shown, by their statistics */
};

static tg_time start_of(const struct tg_ranking *ranking)
{
	return tg_later(ranking->since, ranking->oldest);
}

static void put_span(const struct tg_ranking *ranking)
{
	tg_html("<div class=\"span\"><span>%s</span><span>%s</span></div>",
		tg_date_text(start_of(ranking)).str, tg_date_text(ranking->until).str);
}

static void put_timeline(const struct tg_ranking *ranking, const struct tg_stats *stats)
{
	tg_timeline_print(stats->index < ranking->marks->len ? ranking->marks->pdata[stats->index] :
							       NULL,
			  start_of(ranking), ranking->until);
}

static void put_past(const void *data, const struct tg_port *port)
{
	const struct past *past = data;
	const struct tg_stats *stats = tg_stats_table_find_port(&past->ranking->table, port->id);
	const guint rank = GPOINTER_TO_UINT(g_hash_table_lookup(past->ranks, stats));

	if (!stats || !tg_sum_has_news(&stats->sum)) {
		tg_html("<small>The history has nothing on it in this period.</small>");
		return;
	}
	put_timeline(past->ranking, stats);
	tg_html("<small>");
	put_span(past->ranking);
	if (rank)
		tg_html("<a href=\"#c%u\">Its counts in the history</a>", rank);
	tg_html("</small>");
}

static void put_present(const struct tg_ranking *ranking)
{
	g_autoptr(GHashTable) ranks = g_hash_table_new(NULL, NULL);
	struct tg_fabric_state state;

	for (guint i = 0; i < ranking->shown; i++)
		g_hash_table_insert(ranks, ranking->ranked->pdata[i], GUINT_TO_POINTER(i + 1));
	tg_ask_present(&state);
	tg_page_print(&state, put_past, &(struct past){ ranking, ranks });
	tg_state_clear(&state);
}

static void put_cable(const struct tg_ranking *ranking, guint rank)
{
	const struct tg_stats *stats = ranking->ranked->pdata[rank - 1];
	const unsigned int first = tg_stats_first_end(stats);
	const struct tg_port *port = &stats->ends[first], *peer = &stats->ends[!first];
	const struct tg_sum *sum = &stats->sum;
	uint64_t traps[TG_SIGNALS];

	tg_html("<tr id=\"c%u\"><td class=\"n\">%u</td><td class=\"end\" title=\"%s &#8596; %s\">",
		rank, rank, tg_guid_text(port).str, tg_guid_text(peer).str);
	tg_html_port(port);
	tg_html("<br>&#8596; ");
	tg_html_port(peer);
	tg_html("<small>%s</small></td>", tg_stats_notes(stats).str);
	tg_sum_traps(sum, traps);
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		printf("<td class=\"n\">%" PRIu64 "</td>", traps[signal]);
	printf("<td class=\"n\">%" PRIu64 "</td><td class=\"n\">%" PRIu64
	       "</td><td class=\"n\">%s</td><td>",
	       tg_sum_flaps(sum), tg_sum_errors(sum), sum->out ? tg_span_text(sum->out).str : "-");
	put_timeline(ranking, stats);
	puts("</td></tr>");
}

static void put_cables(const struct tg_ranking *ranking)
{
	fputs(key, stdout);
	tg_html("<table><thead><tr><th class=\"n\">#</th><th>Cable</th>");
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		tg_html("<th class=\"n\">Trap %s</th>", tg_signal_key(signal));
	tg_html("<th class=\"n\">Flaps</th><th class=\"n\">Errors</th><th class=\"n\">Out</th>"
		"<th>");
	put_span(ranking);
	puts("</th></tr></thead><tbody>");
	for (guint rank = 1; rank <= ranking->shown; rank++)
		put_cable(ranking, rank);
	puts("</tbody></table>");
}

/* A host that reboots loses its link, and a drain is often no more than maintenance. */
static bool is_bad(const struct tg_stats *stats)
{
	uint64_t traps[TG_SIGNALS];

	tg_sum_traps(&stats->sum, traps);
	return tg_sum_is_troubled(&stats->sum) || tg_signals_total(traps) ||
	       tg_sum_errors(&stats->sum);
}

/* Before they are counted, this only brings the links of a switch together. */
static int most_links_first(const void *first, const void *second)
{
	const struct link *a = first, *b = second;

	if (a->count != b->count)
		return a->count > b->count ? -1 : 1;
	if (a->worst != b->worst)
		return a->worst < b->worst ? -1 : 1;
	if (a->port->id.guid != b->port->id.guid)
		return a->port->id.guid < b->port->id.guid ? -1 : 1;
	return (a->rank > b->rank) - (a->rank < b->rank);
}

static GArray *links_by_switch(const struct tg_ranking *ranking)
{
	GArray *links = g_array_new(FALSE, FALSE, sizeof(struct link));
	struct link *link;

	for (guint i = 0; i < 2 * ranking->shown; i++) {
		const struct tg_stats *stats = ranking->ranked->pdata[i / 2];
		const struct link end = { .port = &stats->ends[i % 2],
					  .peer = &stats->ends[!(i % 2)],
					  .rank = i / 2 + 1 };

		if (end.port->type == TG_NODE_SWITCH && is_bad(stats))
			g_array_append_val(links, end);
	}
	g_array_sort(links, most_links_first);
	link = (struct link *)(void *)links->data;
	for (guint first = 0, end = 0; first < links->len; first = end) {
		while (end < links->len && link[end].port->id.guid == link[first].port->id.guid)
			end++;
		for (guint i = first; i < end; i++) {
			link[i].count = end - first;
			link[i].worst = link[first].rank;
		}
	}
	g_array_sort(links, most_links_first);
	return links;
}

static void put_switch(const struct link *links)
{
	tg_html("<tr><td class=\"end\"><bdi>%s</bdi><small>0x%016" PRIx64
		"</small></td><td class=\"n\">%u</td><td><ul>",
		tg_short_node_text(links->port).str, links->port->id.guid, links->count);
	for (const struct link *link = links; link < links + links->count; link++) {
		tg_html("<li class=\"end\"><a href=\"#c%u\">#%u</a> port %u to ", link->rank,
			link->rank, link->port->id.number);
		tg_html_port(link->peer);
		tg_html("</li>");
	}
	puts("</ul></td></tr>");
}

static void put_switches(const GArray *links)
{
	puts("<h2 id=\"switches\">Bad links of that time, by switch</h2>\n"
	     "<p>Many on one switch point to the switch, and not to its cables.</p>\n"
	     "<table><thead><tr><th>Switch</th><th class=\"n\">Bad links</th><th>Ports</th></tr>"
	     "</thead><tbody>");
	for (guint i = 0; i < links->len; i += g_array_index(links, struct link, i).count)
		put_switch(&g_array_index(links, struct link, i));
	puts("</tbody></table>");
}

void tg_ranking_print_html(const struct tg_ranking *ranking)
{
	g_autoptr(GArray) links = links_by_switch(ranking);

	tg_html_begin("trapguard report");
	put_present(ranking);
	tg_html("<h2 id=\"cables\">The history, worst cables first</h2>\n<p>%s</p>\n",
		tg_ranking_heading(ranking).str);
	if (links->len)
		puts("<p><a href=\"#switches\">Bad links of that time, by switch</a></p>");
	if (ranking->shown)
		put_cables(ranking);
	if (links->len)
		put_switches(links);
	tg_html_end();
}
