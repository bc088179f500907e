// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard ports: the ports that have trapped or whose cable is bad, worst first. */
#include "tools/cli/key.h"
#include "tools/cli/name-map.h"
#include "tools/client/ask.h"
#include "tools/client/targets.h"
#include "tools/cmd/commands.h"
#include "tools/mad/inband.h"
#include "tools/mad/open.h"
#include "tools/print/rows.h"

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
	gboolean guids, inband, inactive;
} given;

static const GOptionEntry options[] = {
	TG_VALUES(
		"state", 0, &given.states,
		"Only ports in these states or with these causes, or chronic, muted, drained or unexplained",
		"STATE[,STATE]"),
	TG_FLAG("inactive", 0, &given.inactive,
		"List every expected cable that is not Active, and no other"),
	TG_VALUE("limit", 'n', &given.limit, "Only the worst N", "N"),
	TG_FLAG("guids", 'g', &given.guids, "Show GUIDs in place of names"),
	TG_JSON_FLAG("Print JSON"),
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

static bool is_named(const GArray *specs, const struct tg_record *row)
{
	for (guint i = 0; i < specs->len; i++) {
		const struct tg_port_spec *spec = &g_array_index(specs, struct tg_port_spec, i);

		if (tg_port_spec_match(spec, &row->end.port) ||
		    tg_port_spec_match(spec, &row->peer.port))
			return true;
	}
	return !specs->len;
}

static GArray *choose(const GArray *all, const GArray *specs, uint64_t states, uint64_t limit)
{
	GArray *rows = tg_rows_new();

	for (guint i = 0; i < all->len && rows->len < limit; i++) {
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

static void print_table(const GArray *chosen, const GArray *all)
{
	g_autoptr(GArray) rows = tg_rows_by_cable(chosen, all);

	tg_ports_print(rows, given.guids);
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
			"List the ports of bad cables, worst first: all, or those of these cables.",
		.options = options,
		.groups = { &tg_client_options, &tg_local_options },
	};
	g_autoptr(GArray) specs = NULL, all = NULL, rows = NULL;
	uint64_t states, limit;
	struct tg_table_gaps gaps = { 0 };

	specs = tg_specs_of(tg_parse_args(&usage, argv));
	limit = tg_count_option("--limit", given.limit, 1, UINT64_MAX, UINT64_MAX);
	states = read_states();
	all = fetch_rows(&gaps);
	if (!all)
		return EXIT_FAILURE;
	rows = choose(all, specs, states, limit);
	if (tg_json_wanted)
		tg_print_json(json_pack("{s:o, s:o*, s:o*}", "ports", tg_rows_json(rows), "omitted",
					gaps.omitted ? json_integer(gaps.omitted) : NULL,
					"filtered", gaps.filtered ? json_true() : NULL));
	else if (rows->len)
		print_table(rows, all);
	else if (gaps.filtered)
		tg_print("There is no such port among those that this one may see.");
	else
		tg_print(states || specs->len || given.inactive ? "No port is in such a state." :
								  "No port has sent a trap.");
	return EXIT_SUCCESS;
}
