// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/state-format.h"

#include <stdio.h>

#include "service/json.h"
#include "trap/text.h"

#define FORMAT_NAME "trapguard-state"

static json_int_t capped(uint64_t number)
{
	return (json_int_t)MIN(number, INT64_MAX);
}

static json_t *end_json(const struct tg_end *end)
{
	return json_pack("{s:o, s:o, s:i, s:i, s:i, s:o}", "guid", tg_json_guid(end->guid),
			 "node_guid", tg_json_guid(end->node_guid), "lid", end->lid, "lmc",
			 end->lmc, "port", end->port, "name", tg_json_text(end->name));
}

static json_t *counts_json(const uint64_t counts[TG_TRAP_KINDS])
{
	return json_pack("{s:I, s:I, s:I}", "129", capped(counts[0]), "130", capped(counts[1]),
			 "131", capped(counts[2]));
}

static json_t *record_json(const struct tg_record *record)
{
	const struct tg_row *row = &record->row;

	return json_pack(
		"{s:o, s:o, s:b, s:b, s:o, s:i, s:I, s:I, s:I, s:I, s:o, s:o, s:o, s:o}", "end",
		end_json(&row->cable.end), "peer",
		row->cable.peer.guid ? end_json(&row->cable.peer) : json_null(), "off_at_peer",
		record->at_peer, "ordered", record->ordered, "reason", tg_json_text(row->reason),
		"relapses", record->relapses, "since_ns", capped(row->since), "first_ns",
		capped(row->first), "last_ns", capped(row->last), "run", capped(row->run), "traps",
		counts_json(row->traps), "reported", counts_json(row->reported), "reports_sent",
		counts_json(row->sent), "peer_traps", counts_json(row->peer_traps));
}

/* Steals `object`. */
static bool add_line(GString *text, json_t *object)
{
	char line[TG_STATE_MAX_LINE];
	const size_t length = object ? json_dumpb(object, line, sizeof(line), JSON_COMPACT) : 0;

	json_decref(object);
	if (!length || length > sizeof(line))
		return false;
	g_string_append_len(text, line, (gssize)length);
	g_string_append_c(text, '\n');
	return true;
}

char *tg_state_format(const GArray *records)
{
	GString *text = g_string_new(NULL);
	bool good = add_line(text, json_pack("{s:s, s:i, s:i}", "format", FORMAT_NAME, "version",
					     TG_STATE_VERSION, "links", (int)records->len));

	for (unsigned int i = 0; good && i < records->len; i++)
		good = add_line(text, record_json(&g_array_index(records, struct tg_record, i)));
	return g_string_free(text, !good);
}

struct parser {
	const char *rest;
	const char *end;
	unsigned int line;
	char *why; /* empty until the first fault */
};

static void fault(struct parser *parser, const char *subject, const char *what)
{
	if (!parser->why[0])
		snprintf(parser->why, TG_STATE_WHY_SIZE, "line %u: %s %s", parser->line, subject,
			 what);
}

static json_t *field(struct parser *parser, const json_t *object, const char *key, bool good)
{
	if (!good)
		fault(parser, key, "is missing or wrong");
	return good ? json_object_get(object, key) : NULL;
}

static uint64_t get_number(struct parser *parser, const json_t *object, const char *key,
			   json_int_t most)
{
	const json_t *value = json_object_get(object, key);
	const json_int_t number = json_integer_value(value);

	return json_integer_value(field(parser, object, key,
					json_is_integer(value) && number >= 0 && number <= most));
}

static bool get_flag(struct parser *parser, const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	field(parser, object, key, json_is_boolean(value));
	return json_is_true(value);
}

static void get_text(struct parser *parser, const json_t *object, const char *key, char *text,
		     size_t size)
{
	const char *value = json_string_value(json_object_get(object, key));

	field(parser, object, key, value);
	tg_text_clean(text, size, value ? value : "");
}

static uint64_t get_guid(struct parser *parser, const json_t *object, const char *key,
			 uint64_t least)
{
	const char *value = json_string_value(json_object_get(object, key));
	guint64 guid = 0;

	field(parser, object, key,
	      value && g_str_has_prefix(value, "0x") &&
		      g_ascii_string_to_unsigned(value + 2, 16, least, UINT64_MAX, &guid, NULL));
	return guid;
}

static void get_counts(struct parser *parser, const json_t *object, const char *key,
		       uint64_t counts[TG_TRAP_KINDS])
{
	const json_t *kinds = field(parser, object, key, json_object_get(object, key));

	counts[0] = get_number(parser, kinds, "129", INT64_MAX);
	counts[1] = get_number(parser, kinds, "130", INT64_MAX);
	counts[2] = get_number(parser, kinds, "131", INT64_MAX);
}

static void get_end(struct parser *parser, const json_t *object, const char *key,
		    struct tg_end *end)
{
	const json_t *value = field(parser, object, key, json_object_get(object, key));

	end->guid = get_guid(parser, value, "guid", 1);
	end->node_guid = get_guid(parser, value, "node_guid", 0);
	end->lid = get_number(parser, value, "lid", UINT16_MAX);
	end->lmc = get_number(parser, value, "lmc", 7);
	end->port = get_number(parser, value, "port", UINT8_MAX);
	get_text(parser, value, "name", end->name, sizeof(end->name));
}

static void get_record(struct parser *parser, const json_t *object, struct tg_record *record)
{
	struct tg_row *row = &record->row;

	get_end(parser, object, "end", &row->cable.end);
	record->at_peer = get_flag(parser, object, "off_at_peer");
	if (record->at_peer || !json_is_null(json_object_get(object, "peer")))
		get_end(parser, object, "peer", &row->cable.peer);
	record->ordered = get_flag(parser, object, "ordered");
	record->relapses = get_number(parser, object, "relapses", UINT8_MAX);
	get_text(parser, object, "reason", row->reason, sizeof(row->reason));
	row->since = get_number(parser, object, "since_ns", INT64_MAX);
	row->first = get_number(parser, object, "first_ns", INT64_MAX);
	row->last = get_number(parser, object, "last_ns", INT64_MAX);
	row->run = get_number(parser, object, "run", UINT32_MAX);
	get_counts(parser, object, "traps", row->traps);
	get_counts(parser, object, "reported", row->reported);
	get_counts(parser, object, "reports_sent", row->sent);
	get_counts(parser, object, "peer_traps", row->peer_traps);
}

/* An editor may have left blank lines. */
static bool at_end(struct parser *parser)
{
	for (; parser->rest < parser->end && g_ascii_isspace(*parser->rest); parser->rest++)
		parser->line += *parser->rest == '\n';
	return parser->rest == parser->end;
}

/* A line at a time, so that no file can make Jansson take much memory. */
static json_t *next_line(struct parser *parser)
{
	const char *start, *newline;
	json_t *object = NULL;

	if (at_end(parser)) {
		fault(parser, "the file", "ends too early");
		return NULL;
	}
	start = parser->rest;
	newline = memchr(start, '\n', parser->end - start);
	parser->rest = newline ? newline : parser->end;
	if (parser->rest - start > TG_STATE_MAX_LINE)
		fault(parser, "it", "is longer than " G_STRINGIFY(TG_STATE_MAX_LINE) " bytes");
	else if (!(object = json_loadb(start, parser->rest - start, JSON_REJECT_DUPLICATES, NULL)))
		fault(parser, "it", "is not JSON");
	return object;
}

/* Returns the version, and the number of links if that version is ours. */
static uint64_t get_header(struct parser *parser, uint64_t *links)
{
	json_t *header = next_line(parser);
	const char *format = json_string_value(json_object_get(header, "format"));
	uint64_t version;

	field(parser, header, "format", !g_strcmp0(format, FORMAT_NAME));
	version = get_number(parser, header, "version", INT32_MAX);
	field(parser, header, "version", version);
	if (version == TG_STATE_VERSION)
		*links = get_number(parser, header, "links", TG_STATE_MAX_LINKS);
	json_decref(header);
	return version;
}

enum tg_state_verdict tg_state_parse(const char *text, size_t length, GArray *records,
				     char why[TG_STATE_WHY_SIZE])
{
	struct parser parser = { .rest = text, .end = text + length, .line = 1, .why = why };
	uint64_t version, links = 0;

	why[0] = '\0';
	version = get_header(&parser, &links);
	if (!why[0] && version > TG_STATE_VERSION) {
		snprintf(why, TG_STATE_WHY_SIZE, "its format is %d and this trapguard reads %d",
			 (int)version, TG_STATE_VERSION);
		return TG_STATE_NEWER;
	}
	while (!why[0] && records->len < links) {
		struct tg_record record = { .row.state = TG_SHOWN_DISABLED };
		json_t *object = next_line(&parser);

		get_record(&parser, object, &record);
		g_array_append_val(records, record);
		json_decref(object);
	}
	if (!at_end(&parser))
		fault(&parser, "the file", "has more links than it says");
	if (!why[0])
		return TG_STATE_GOOD;
	g_array_set_size(records, 0);
	return TG_STATE_DAMAGED;
}
