// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard explain: what the plugin knows of a port, and what the ends of its cable say. */
#include "tools/explain/explain.h"

#include <stdio.h>

#include "config/value.h"
#include "tools/client/client.h"
#include "tools/cli/command.h"
#include "tools/print/format.h"
#include "tools/explain/hints.h"
#include "tools/mad/local.h"

static struct {
	char *interval, *m_key;
	gboolean json;
} given;

static const GOptionEntry options[] = {
	{ "interval", 'i', 0, G_OPTION_ARG_FILENAME, &given.interval,
	  "Time between the two readings (1s)", "TIME" },
	{ "m-key", 'y', 0, G_OPTION_ARG_FILENAME, &given.m_key, "The M_Key of both ends", "KEY" },
	{ "m_key", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &given.m_key, NULL, NULL },
	{ "json", 'j', 0, G_OPTION_ARG_NONE, &given.json, "Print the result as JSON", NULL },
	G_OPTION_ENTRY_NULL,
};

static struct tg_evidence locate(const json_t *who, const char *label)
{
	return (struct tg_evidence){
		.node_guid = g_ascii_strtoull(tg_get_text(who, "node_guid"), NULL, 16),
		.lid = tg_get_count(who, "lid"),
		.port = tg_get_count(who, "port"),
		.label = label,
	};
}

static bool has_trapped(const json_t *row, const char *number)
{
	return tg_get_count(json_object_get(row, "traps"), number) ||
	       tg_get_count(json_object_get(json_object_get(row, "peer"), "traps"), number);
}

static struct tg_symptoms symptoms_of(const json_t *row, const struct tg_evidence ends[TG_ENDS])
{
	return (struct tg_symptoms){
		.integrity_traps = has_trapped(row, "129"),
		.flow_traps = has_trapped(row, "130") || has_trapped(row, "131"),
		.disabled = g_str_equal(tg_get_text(row, "state"), "disabled") ||
			    tg_latest_link(&ends[0])->physical_state == TG_PHYSICAL_DISABLED ||
			    tg_latest_link(&ends[1])->physical_state == TG_PHYSICAL_DISABLED,
	};
}

static json_t *examine(json_t *row, json_t *events, tg_time interval, uint64_t m_key)
{
	json_t *peer = json_object_get(row, "peer"), *readings = json_array();
	g_autofree char *label = tg_end_text(row);
	g_autofree char *peer_label = json_is_object(peer) ? tg_end_text(peer) : NULL;
	struct tg_evidence ends[TG_ENDS] = { locate(row, label), locate(peer, peer_label) };
	struct tg_symptoms symptoms;

	tg_probe(ends, interval, m_key);
	symptoms = symptoms_of(row, ends);
	json_array_append_new(readings, tg_explain_end(row, &ends[0]));
	if (peer_label)
		json_array_append_new(readings, tg_explain_end(peer, &ends[1]));
	return json_pack("{s:O, s:O, s:f, s:o, s:o}", "port", row, "events", events, "interval",
			 (double)interval / (double)TG_SEC, "ends", readings, "hints",
			 tg_hints(ends, &symptoms));
}

static void print(json_t *record)
{
	g_autofree char *line = given.json ? tg_format_record(TG_FORMAT_JSON, NULL, record) : NULL;

	if (line)
		fputs(line, stdout);
	else
		tg_explain_print(record);
}

static int explain(const char *port, tg_time interval, uint64_t m_key)
{
	json_auto_t *rows = tg_client_fetch(tg_client_request("port", port));
	json_auto_t *events = NULL;
	json_auto_t *record = NULL;

	if (!rows)
		return TG_EXIT_FAILURE;
	if (!json_is_object(json_array_get(rows, 0)))
		return tg_fail("the plugin's answer holds no port");
	events = tg_client_fetch(tg_client_request("events", port));
	if (!events)
		return TG_EXIT_FAILURE;
	record = examine(json_array_get(rows, 0), events, interval, m_key);
	print(record);
	return TG_EXIT_OK;
}

static GOptionEntry *join(const GOptionEntry *first, const GOptionEntry *second)
{
	GArray *all = g_array_new(TRUE, FALSE, sizeof(GOptionEntry));

	for (; first->long_name; first++)
		g_array_append_vals(all, first, 1);
	for (; second->long_name; second++)
		g_array_append_vals(all, second, 1);
	return (void *)g_array_free(all, FALSE);
}

int tg_cmd_explain(int argc, char **argv)
{
	g_autofree GOptionEntry *shared = join(tg_local_options, tg_client_options);
	const struct tg_usage usage = {
		.operands = "PORT",
		.summary =
			"Show a port's history, the state and error counters of both ends of its\n"
			"cable, and what they point to. PORT is GUID/N, LID/N or NAME/N.",
		.options = options,
		.shared_options = shared,
	};
	tg_time interval = TG_SEC;
	uint64_t m_key = 0;

	tg_parse_args(&usage, &argc, &argv);
	if (argc < 2)
		return tg_usage_error("a port is needed, such as leaf1/5");
	if (argc > 2)
		return tg_usage_error("unexpected argument '%s'", argv[2]);
	if (given.interval && (!tg_parse_duration(given.interval, &interval) ||
			       interval < 10 * TG_MSEC || interval > TG_HOUR))
		return tg_bad_value("--interval", given.interval, "a time from 10ms to 1h");
	/* A key with a slip in it is still a secret, and is not echoed. */
	if (given.m_key && !tg_parse_count(given.m_key, 0, UINT64_MAX, &m_key))
		return tg_usage_error("--m-key takes a 64-bit number, such as 0x1");
	return explain(argv[1], interval, m_key);
}
