// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The report as one page, which has no script and loads nothing. */
#include <inttypes.h>

#include "tools/report/ranking.h"

static const char head[] =
	"<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
	"<meta http-equiv=\"Content-Security-Policy\" "
	"content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
	"<meta name=\"viewport\" content=\"width=device-width\">\n"
	"<title>trapguard: the worst cables</title>\n<style>\n"
	"body{font:14px/1.4 system-ui,sans-serif;margin:2em;color:#222;background:#fff}\n"
	"h1{font-size:1.5em}h2{font-size:1.2em;margin-top:2em}a{color:#0550ae}\n"
	"table{border-collapse:collapse}tr:target{background:#fff8d0}\n"
	"th,td{padding:.3em .6em;border-bottom:1px solid #ddd;text-align:left;vertical-align:top}\n"
	"thead th{position:sticky;top:0;background:#fff}small{color:#666;display:block}\n"
	".n{text-align:right;font-variant-numeric:tabular-nums;white-space:nowrap}\n"
	".end{min-width:16em;max-width:30em;overflow-wrap:anywhere;overflow:hidden}\n"
	".span{display:flex;justify-content:space-between;font-weight:400}\n"
	"ul{margin:0;padding:0;list-style:none}svg{width:488px;height:28px;display:block}\n"
	"path{fill:currentColor}.key span{margin-right:1.5em;white-space:nowrap}\n"
	".axis{color:#bbb}.signs{color:#7c8da0}.bad{color:#c62828}.drained{color:#e8a000}\n"
	".disabled{color:#222}.down{color:#0550ae}.repair{color:#1a7f37}.relapse{color:#8e24aa}\n"
	"</style></head><body>\n<h1>The worst cables</h1>\n";

static const char key[] =
	"<p class=\"key\"><span><b class=\"signs\">&#9646;</b> traps, flaps and errors, a step "
	"higher for ten times as many</span> <span><b class=\"bad\">&#9646;</b> became bad</span> "
	"<span><b class=\"drained\">&#9644;</b> drained</span> "
	"<span><b class=\"disabled\">&#9644;</b> disabled</span> "
	"<span><b class=\"down\">&#9644;</b> down</span> "
	"<span><b class=\"repair\">&#9660;</b> put back</span> "
	"<span><b class=\"relapse\">&#9670;</b> relapsed</span></p>\n";

/* One end of a bad cable. */
struct link {
	const struct tg_port *port, *peer;
	guint rank;
	guint count, worst; /* of the links of its switch, and their best rank */
};

/* Every argument is escaped. */
static G_GNUC_PRINTF(1, 2) void put(const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = g_markup_vprintf_escaped(format, arguments);
	va_end(arguments);
	fputs(text, stdout);
}

/* Set apart, so that a name written from the right cannot move what is around it. */
static void put_port(const struct tg_port *port)
{
	if (port->id.guid)
		put("<bdi>%s</bdi>/%u", tg_node_text(port).str, port->id.number);
	else
		put("an unknown port");
}

static void put_cable(const struct tg_ranking *ranking, guint rank, tg_time from)
{
	const struct tg_stats *stats = ranking->ranked->pdata[rank - 1];
	const unsigned int first = tg_stats_first_end(stats);
	const struct tg_port *port = &stats->ends[first], *peer = &stats->ends[!first];
	const struct tg_sum *sum = &stats->sum;
	uint64_t traps[TG_SIGNALS];

	put("<tr id=\"c%u\"><td class=\"n\">%u</td><td class=\"end\" title=\"%s &#8596; %s\">",
	    rank, rank, tg_guid_text(port).str, tg_guid_text(peer).str);
	put_port(port);
	put("<br>&#8596; ");
	put_port(peer);
	put("<small>%s</small></td>", tg_stats_notes(stats).str);
	tg_sum_traps(sum, traps);
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		printf("<td class=\"n\">%" PRIu64 "</td>", traps[signal]);
	printf("<td class=\"n\">%" PRIu64 "</td><td class=\"n\">%" PRIu64
	       "</td><td class=\"n\">%s</td><td>",
	       tg_sum_flaps(sum), tg_sum_errors(sum), sum->out ? tg_span_text(sum->out).str : "-");
	tg_timeline_print(stats->index < ranking->marks->len ? ranking->marks->pdata[stats->index] :
							       NULL,
			  from, ranking->until);
	puts("</td></tr>");
}

static void put_cables(const struct tg_ranking *ranking)
{
	const tg_time from = tg_later(ranking->since, ranking->oldest);

	printf("<h2 id=\"cables\">Cables, worst first</h2>\n%s", key);
	put("<table><thead><tr><th class=\"n\">#</th><th>Cable</th>");
	for (enum tg_signal signal = 0; signal < TG_SIGNALS; signal++)
		put("<th class=\"n\">Trap %s</th>", tg_signal_key(signal));
	put("<th class=\"n\">Flaps</th><th class=\"n\">Errors</th><th class=\"n\">Out</th>"
	    "<th><div class=\"span\"><span>%s</span><span>%s</span></div></th></tr></thead><tbody>\n",
	    tg_date_text(from).str, tg_date_text(ranking->until).str);
	for (guint rank = 1; rank <= ranking->shown; rank++)
		put_cable(ranking, rank, from);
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
	put("<tr><td class=\"end\"><bdi>%s</bdi><small>0x%016" PRIx64
	    "</small></td><td class=\"n\">%u</td><td><ul>",
	    tg_node_text(links->port).str, links->port->id.guid, links->count);
	for (const struct link *link = links; link < links + links->count; link++) {
		put("<li class=\"end\"><a href=\"#c%u\">#%u</a> port %u to ", link->rank,
		    link->rank, link->port->id.number);
		put_port(link->peer);
		put("</li>");
	}
	puts("</ul></td></tr>");
}

static void put_switches(const GArray *links)
{
	puts("<h2 id=\"switches\">Bad links by switch</h2>\n"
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

	fputs(head, stdout);
	put("<p>%s</p>\n", tg_ranking_heading(ranking).str);
	if (links->len)
		puts("<p><a href=\"#switches\">Bad links by switch</a></p>");
	if (ranking->shown)
		put_cables(ranking);
	if (links->len)
		put_switches(links);
	puts("</body></html>");
}
