// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard ports: the ports that have trapped, worst first. */
#include <stdio.h>

#include "config/value.h"
#include "tools/cli/choices.h"
#include "tools/client/client.h"
#include "tools/cli/command.h"
#include "tools/mad/inband.h"
#include "tools/mad/local.h"
#include "tools/print/rows.h"

/* Beside a bit for each state. */
enum {
	CHRONIC = TG_STATES,
	MUTED,
	CHOICES
};

struct choice {
	unsigned int states; /* 0 for all */
	uint64_t limit;
	uint64_t sa_key;
};

static struct {
	char **states;
	char *limit, *sa_key;
	gboolean guids, json, inband;
} given;

static const GOptionEntry options[] = {
	{ "state", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given.states,
	  "Only ports in these states, or chronic or muted", "STATE[,STATE]" },
	{ "limit", 'n', 0, G_OPTION_ARG_FILENAME, &given.limit, "Only the worst N", "N" },
	{ "guids", 'g', 0, G_OPTION_ARG_NONE, &given.guids, "Show GUIDs in place of names", NULL },
	{ "json", 'j', 0, G_OPTION_ARG_NONE, &given.json, "Print JSON", NULL },
	{ "inband", 0, 0, G_OPTION_ARG_NONE, &given.inband, "Ask the master SM across the fabric",
	  NULL },
	{ "sa-key", 0, 0, G_OPTION_ARG_FILENAME, &given.sa_key, "OpenSM's sa_key, for --inband",
	  "KEY" },
	G_OPTION_ENTRY_NULL,
};

static int read_choice(struct choice *choice)
{
	const char *names[CHOICES + 1] = { [CHRONIC] = "chronic", [MUTED] = "muted" };

	for (enum tg_state state = 0; state < TG_STATES; state++)
		names[state] = tg_state_name(state);
	if (given.limit && !tg_parse_count(given.limit, 1, UINT64_MAX, &choice->limit))
		return tg_bad_value("--limit", given.limit, "a whole number from 1 up");
	if (given.sa_key && !given.inband)
		return tg_usage_error("--sa-key goes only with --inband");
	/* A key with a slip in it is still a secret, and stays out of the logs. */
	if (given.sa_key && !tg_parse_count(given.sa_key, 0, UINT64_MAX, &choice->sa_key))
		return tg_usage_error("--sa-key takes a 64-bit number, such as 0x1");
	return tg_read_names("--state", given.states, names, &choice->states);
}

static bool is_chosen(const json_t *row, unsigned int states)
{
	const unsigned int has = 1U << tg_row_state(row) | tg_get_flag(row, "chronic") << CHRONIC |
				 (*tg_get_text(row, "muted_until") != 0) << MUTED;

	return !states || (states & has);
}

static void show(json_t *all, uint32_t omitted, const struct choice *choice)
{
	json_auto_t *rows = json_array();

	for (size_t i = 0; i < json_array_size(all); i++)
		if (is_chosen(json_array_get(all, i), choice->states))
			json_array_append(rows, json_array_get(all, i));
	tg_rows_keep_worst(rows, choice->limit);
	if (given.json) {
		tg_print_json(json_pack("{s:O, s:o*}", "ports", rows, "omitted",
					omitted ? json_integer(omitted) : NULL));
	} else if (json_array_size(rows)) {
		json_auto_t *paired = tg_rows_by_cable(rows, all);

		tg_rows_print(paired, given.guids);
	} else {
		puts(choice->states ? "No port is in such a state." : "No port has sent a trap.");
	}
}

/* Every row, in any order; or NULL, having said why. */
static json_t *fetch_rows(const struct choice *choice, uint32_t *omitted)
{
	json_auto_t *rows = NULL;

	if (!given.inband)
		return tg_client_fetch(tg_client_request("ports", NULL));
	rows = tg_inband_fetch(choice->sa_key, omitted);
	for (size_t i = 0; i < json_array_size(rows); i++)
		if (!tg_client_rename(json_array_get(rows, i)))
			return NULL;
	return json_incref(rows);
}

/* Those of both ways to the SM. */
static GArray *shared_options(void)
{
	const GOptionEntry *lists[] = { tg_client_options, tg_local_options };
	GArray *all = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));

	for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
		for (const GOptionEntry *entry = lists[i]; entry->long_name; entry++)
			g_array_append_vals(all, entry, 1);
	return all;
}

int tg_cmd_ports(int argc, char **argv)
{
	g_autoptr(GArray) shared = shared_options();
	const struct tg_usage usage = {
		.summary = "List the ports that have sent traps, worst first.",
		.options = options,
		.shared_options = &g_array_index(shared, GOptionEntry, 0),
	};
	struct choice choice = { .limit = UINT64_MAX };
	json_auto_t *rows = NULL;
	uint32_t omitted = 0;
	int status;

	tg_parse_args(&usage, &argc, &argv);
	status = read_choice(&choice);
	if (status != TG_EXIT_OK)
		return status;
	rows = fetch_rows(&choice, &omitted);
	if (!rows)
		return TG_EXIT_FAILURE;
	show(rows, omitted, &choice);
	return TG_EXIT_OK;
}
