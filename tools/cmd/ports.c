// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard ports: what is wrong with which cable, worst first. */
#include "tools/cli/key.h"
#include "tools/cli/name-map.h"
#include "tools/client/ask.h"
#include "tools/client/targets.h"
#include "tools/cmd/commands.h"
#include "tools/mad/inband.h"
#include "tools/mad/open.h"
#include "tools/print/ports.h"
#include "tools/print/summary.h"

/* What --state takes, after the states themselves. */
enum {
	CHRONIC = TG_STATES,
	MUTED,
	DRAINED,
	UNEXPLAINED,
	FIRST_CAUSE,
	CHOICES = FIRST_CAUSE + TG_CAUSES
};

static struct {
	char **states;
	char *limit;
	struct tg_given_key sa_key;
	gboolean all, csv, guids, inband, inactive;
} given;

static const GOptionEntry options[] = {
	TG_FLAG("all", 'a', &given.all, "List healthy cables too, and fold no switch"),
	TG_VALUES(
		"state", 0, &given.states,
		"Only ports in these states or with these causes, or chronic, muted, drained or unexplained",
		"STATE[,STATE]"),
	TG_FLAG("inactive", 0, &given.inactive,
		"List every expected cable that is not Active, and no other"),
	TG_VALUE("limit", 'n', &given.limit, "Only the worst N", "N"),
	TG_FLAG("guids", 'g', &given.guids, "Show GUIDs in place of names"),
	TG_JSON_FLAG("Print JSON"),
	TG_FLAG("csv", 0, &given.csv, "Print a row for each cable, for a spreadsheet"),
	TG_FLAG("inband", 0, &given.inband, "Ask the master SM across the fabric"),
	TG_KEY_OPTIONS("sa-key", 0, &given.sa_key, "OpenSM's sa_key, for --inband"),
	{ 0 },
};

static uint64_t read_states(void)
{
	const char *names[CHOICES + 1] = { [CHRONIC] = "chronic",
					   [MUTED] = "muted",
					   [DRAINED] = "drained",
					   [UNEXPLAINED] = "unexplained" };

	for (enum tg_state state = 0; state < TG_STATES; state++)
		names[state] = tg_state_name(state);
	for (enum tg_cause cause = 0; cause < TG_CAUSES; cause++)
		names[FIRST_CAUSE + cause] = tg_cause_name(cause);
	return tg_names_option("--state", given.states, names);
}

static bool is_on(const struct tg_port_spec *spec, const struct tg_record *row)
{
	return tg_port_spec_match(spec, &row->end.port) ||
	       tg_port_spec_match(spec, &row->peer.port);
}

static bool is_named(const GArray *specs, const struct tg_record *row)
{
	for (guint i = 0; i < specs->len; i++)
		if (is_on(&g_array_index(specs, struct tg_port_spec, i), row))
			return true;
	return !specs->len;
}

static GArray *choose(const GArray *all, const GArray *specs, uint64_t states)
{
	GArray *rows = tg_rows_new();

	for (guint i = 0; i < all->len; i++) {
		const struct tg_record *row = tg_row_at(all, i);
		const uint64_t has = 1U << row->end.state | row->end.chronic << CHRONIC |
				     tg_record_is_muted(row) << MUTED |
				     row->admin.drained << DRAINED |
				     row->admin.unexplained << UNEXPLAINED |
				     (uint64_t)row->causes << FIRST_CAUSE;

		if ((!states || states & has) && is_named(specs, row))
			g_array_append_vals(rows, row, 1);
	}
	return rows;
}

static bool has_row(const GArray *rows, const struct tg_port_spec *spec)
{
	for (guint i = 0; i < rows->len; i++)
		if (is_on(spec, tg_row_at(rows, i)))
			return true;
	return false;
}

/* The SM cannot be asked about a name in band, so only the switches in the table are known. */
static void check_label(const struct tg_port_spec *spec, const GArray *all)
{
	for (guint i = 0; *spec->cage && i < 2 * all->len; i++) {
		const struct tg_record *row = tg_row_at(all, i / 2);
		const struct tg_port *port = &(i % 2 ? &row->peer : &row->end)->port;

		if (!port->panel && tg_port_spec_match_node(spec, port) && !has_row(all, spec))
			tg_die("no port matches '%s%s': %s", spec->name,
			       tg_port_spec_ending(spec).str, tg_port_spec_label_mistake(port));
	}
}

/* Adds the cables of that name, since most healthy ones have no row. `rows` may be NULL. */
static void look_up(const struct tg_port_spec *spec, const GArray *all, GArray *rows)
{
	const struct tg_text text = tg_text("%s%s", spec->name, tg_port_spec_ending(spec).str);
	g_autoptr(GArray) found = tg_rows_new();
	g_autoptr(GError) error = NULL;

	if (!tg_call_find(text.str, found, &error) && !has_row(all, spec) &&
	    g_error_matches(error, G_FILE_ERROR, TG_NO_SUCH_PORT_ERROR))
		tg_die("%s", error->message);
	for (guint i = 0; rows && i < found->len; i++)
		if (tg_row_at(found, i)->peer.port.id.guid || spec->port == spec->last_port)
			g_array_append_vals(rows, tg_row_at(found, i), 1);
}

/* JSON has always given no rows for a wrong name, and scripts may rely on that. */
static void complete(GArray *rows, const GArray *all, const GArray *specs, bool filtered)
{
	for (guint i = 0; i < specs->len; i++) {
		const struct tg_port_spec *spec = &g_array_index(specs, struct tg_port_spec, i);

		if (given.inband)
			check_label(spec, all);
		else if (!tg_json_wanted || *spec->cage)
			look_up(spec, all, tg_json_wanted || filtered ? NULL : rows);
	}
}

/* In band there is no status, so nothing is confirmed. */
static void print_summary(const struct tg_cable_list *list, bool chosen)
{
	static struct tg_status status;
	g_autoptr(GError) error = NULL;
	struct tg_text doubts = { "" }, left_out;

	if (!given.inband)
		doubts = tg_ask_status(&status, &error) ?
				 tg_status_doubts(&status, !chosen && !list->lines->len) :
				 tg_text("Not all is known: %s.", error->message);
	if (*doubts.str)
		tg_print_paragraph(doubts.str, "");
	left_out = tg_left_out_text(list, !given.inband && !*doubts.str);
	if (*left_out.str)
		tg_print("%s", left_out.str);
}

static void print_text(const struct tg_cable_list *list, guint lines, bool chosen,
		       const struct tg_table_gaps *gaps)
{
	if (lines)
		tg_ports_print(list, given.guids);
	else if (gaps->filtered)
		tg_print("There is no such port among those that this one may see.");
	else
		tg_print(chosen ? "No port is in such a state." : TG_NO_BAD_CABLE);
	if (lines > list->lines->len)
		tg_print("and %u more, beyond --limit", lines - list->lines->len);
	print_summary(list, chosen);
}

/* What was asked for by name or by state is shown in full. */
static void print_cables(const GArray *rows, uint64_t limit, bool chosen,
			 const struct tg_table_gaps *gaps)
{
	struct tg_cable_list list = tg_cable_list_new(rows, chosen || given.all ? TG_KEEP_HEALTHY :
							    given.csv		? 0 :
										  TG_FOLD);
	const guint lines = list.lines->len;

	g_array_set_size(list.lines, MIN(lines, limit));
	if (given.csv)
		tg_ports_print_csv(&list);
	else
		print_text(&list, lines, chosen, gaps);
	tg_cable_list_clear(&list);
}

static void print_json(GArray *rows, uint64_t limit, const struct tg_table_gaps *gaps)
{
	g_array_set_size(rows, MIN(rows->len, limit));
	tg_print_json(json_pack("{s:o, s:o*, s:o*}", "ports", tg_rows_json(rows), "omitted",
				gaps->omitted ? json_integer(gaps->omitted) : NULL, "filtered",
				gaps->filtered ? json_true() : NULL));
}

/* Worst first. */
static GArray *fetch_rows(struct tg_table_gaps *gaps)
{
	g_autoptr(GError) error = NULL;
	GArray *rows = NULL;
	uint64_t key;

	if ((given.sa_key.text || given.sa_key.file) && !given.inband)
		tg_usage_error("--sa-key%s goes only with --inband",
			       given.sa_key.file ? "-file" : "");
	if (given.inactive && given.inband)
		tg_usage_error("give --inactive or --inband, not both");
	key = tg_key_option("--sa-key", &given.sa_key);
	if (tg_map_load(&error))
		rows = given.inband   ? tg_inband_fetch(key, gaps) :
		       given.inactive ? tg_ask_inactive(&error) :
					tg_ask_worst(SIZE_MAX, true, &error);
	if (error)
		tg_note("%s", error->message);
	return rows;
}

int tg_cmd_ports(char **argv)
{
	static const struct tg_usage usage = {
		.operands = "[PORT...]",
		.summary =
			"List the cables that have something wrong, worst first, or else these cables.",
		.options = options,
		.groups = { &tg_client_options, &tg_local_options },
	};
	g_autoptr(GArray) specs = NULL, all = NULL, rows = NULL;
	uint64_t states, limit;
	struct tg_table_gaps gaps = { 0 };

	specs = tg_specs_of(tg_parse_args(&usage, argv));
	if (given.csv && tg_json_wanted)
		tg_usage_error("give --csv or --json, not both");
	limit = tg_count_option("--limit", given.limit, 1, UINT64_MAX, UINT64_MAX);
	states = read_states();
	all = fetch_rows(&gaps);
	if (!all)
		return EXIT_FAILURE;
	rows = choose(all, specs, states);
	complete(rows, all, specs, states || given.inactive);
	if (tg_json_wanted)
		print_json(rows, limit, &gaps);
	else
		print_cables(rows, limit, states || specs->len || given.inactive, &gaps);
	return EXIT_SUCCESS;
}
