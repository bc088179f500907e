// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "record/state.h"

#include <stdio.h>
#include <string.h>

#include "trap/text.h"

#define FORMAT_NAME "trapguard-state"
#define HEADER(...) TG_FIELD(struct header, __VA_ARGS__)

struct header {
	unsigned int format;
	uint32_t version;
	uint32_t links;
};

static TG_DEFINE_NAMES(format_name, FORMAT_NAME);

/* Every format begins so. */
static const struct tg_field format_fields[] = {
	HEADER("format", CHOICE, format, 0, format_name),
	HEADER("version", COUNT, version),
	{ 0 },
};

static const struct tg_field header_fields[] = {
	TG_GROUP(NULL, .fields = format_fields),
	HEADER("links", COUNT, links, .most = TG_MOST_ADMINS),
	{ 0 },
};

static const struct tg_field version_fields[] = {
	TG_FIELD(struct tg_version, "run", GUID, run),
	TG_FIELD(struct tg_version, "number", COUNT, number),
	{ 0 },
};

static const struct tg_field vector_fields[] = {
	TG_LIST(struct tg_version_vector, "stamps", latest, count, version_fields),
	TG_FIELD(struct tg_version_vector, "floor", COUNT, floor, TG_ADDED),
	{ 0 },
};

/* What a line has besides the keys of a row. */
static const struct tg_field failover_fields[] = {
	TG_FIELD(struct tg_admin_record, "stamp", OBJECT, version, TG_ADDED | TG_NULLABLE,
		 .fields = version_fields),
	TG_FIELD(struct tg_admin_record, "inherited", FLAG, inherited, TG_ADDED),
	{ 0 },
};

static json_t *header_json(const struct tg_snapshot *snapshot)
{
	const struct header header = { 0, TG_STATE_VERSION, snapshot->records->len };
	json_t *json = tg_fields_write(json_object(), header_fields, &header);
	json_t *times = json_array();

	for (uint32_t i = 0; i < snapshot->budget.count; i++)
		json_array_append_new(times,
				      tg_json_time((int64_t)(snapshot->budget.spent[i] / TG_USEC)));
	json_object_set_new(json, "disables", times);
	return tg_fields_write(json, vector_fields, &snapshot->versions);
}

static json_t *line_json(const struct tg_record *record)
{
	return tg_fields_write(tg_fields_write(json_object(), tg_record_fields, record),
			       failover_fields, &record->admin);
}

char *tg_state_format(const struct tg_snapshot *snapshot)
{
	GString *text = g_string_new(NULL);
	bool good = tg_json_append_line(text, header_json(snapshot));

	for (unsigned int i = 0; good && i < snapshot->records->len; i++)
		good = tg_json_append_line(
			text, line_json(&g_array_index(snapshot->records, struct tg_record, i)));
	return g_string_free(text, !good);
}

struct parser {
	const char *rest;
	const char *end;
	unsigned int line;
	char why[TG_WHY_SIZE];
};

static bool fault(struct parser *parser, const char *what)
{
	g_strlcpy(parser->why, what, sizeof(parser->why));
	return false;
}

/* An editor may have left blank lines. */
static bool at_end(struct parser *parser)
{
	for (; parser->rest < parser->end && g_ascii_isspace(*parser->rest); parser->rest++)
		parser->line += *parser->rest == '\n';
	return parser->rest == parser->end;
}

/* A line at a time, so that no file can make Jansson take much memory. */
static bool next_line(struct parser *parser, json_t **json)
{
	const char *start;

	if (at_end(parser))
		return fault(parser, "the file ends too early");
	start = parser->rest;
	parser->rest = memchr(start, '\n', parser->end - start) ?: parser->end;
	if (parser->rest - start > TG_STATE_MOST_LINE)
		return fault(parser, "it is longer than " G_STRINGIFY(TG_STATE_MOST_LINE) " bytes");
	*json = json_loadb(start, parser->rest - start, JSON_REJECT_DUPLICATES, NULL);
	return *json || fault(parser, "it is not JSON");
}

static bool read_budget(struct parser *parser, const json_t *times, struct tg_budget *budget)
{
	bool good = json_is_array(times);

	for (size_t i = 0; good && i < json_array_size(times); i++) {
		tg_time time = 0;

		good = tg_json_read_time(json_array_get(times, i), &time);
		tg_budget_spend(budget, time);
	}
	return good || fault(parser, "disables is missing or wrong");
}

static bool read_header(struct parser *parser, struct header *header, struct tg_snapshot *snapshot)
{
	json_auto_t *json = NULL;

	if (!next_line(parser, &json) || !tg_fields_read(json, format_fields, header, parser->why))
		return false;
	if (!header->version)
		return fault(parser, "version is missing or wrong");
	if (header->version > TG_STATE_VERSION)
		return true;
	return tg_fields_read(json, header_fields, header, parser->why) &&
	       (header->version == 1 ||
		(read_budget(parser, json_object_get(json, "disables"), &snapshot->budget) &&
		 tg_fields_read(json, vector_fields, &snapshot->versions, parser->why)));
}

static bool read_record(struct parser *parser, uint32_t version, struct tg_snapshot *snapshot)
{
	struct tg_record record = { 0 };
	json_auto_t *json = NULL;

	if (!next_line(parser, &json))
		return false;
	if (version == 1 ? !tg_state_1_read(json, &record, &snapshot->budget, parser->why) :
			   !tg_fields_read(json, tg_record_fields, &record, parser->why))
		return false;
	if (!tg_fields_read(json, failover_fields, &record.admin, parser->why))
		return false;
	if (!tg_record_is_cable(&record) ||
	    (!record.peer.port.id.guid && !json_is_null(json_object_get(json, "peer"))))
		return fault(parser, "guid is missing or wrong");
	g_array_append_val(snapshot->records, record);
	return true;
}

enum tg_state_result tg_state_parse(const char *text, size_t length, struct tg_snapshot *snapshot,
				    char why[TG_STATE_WHY_SIZE])
{
	struct parser parser = { .rest = text, .end = text + length, .line = 1 };
	struct header header = { 0 };
	bool good = read_header(&parser, &header, snapshot);

	why[0] = '\0';
	snapshot->version = header.version;
	if (good && header.version > TG_STATE_VERSION) {
		snprintf(why, TG_STATE_WHY_SIZE,
			 "its format is %u and this trapguard reads up to %d", header.version,
			 TG_STATE_VERSION);
		return TG_STATE_NEWER;
	}
	while (good && snapshot->records->len < header.links)
		good = read_record(&parser, header.version, snapshot);
	if (good && (at_end(&parser) || fault(&parser, "the file has more links than it says")))
		return TG_STATE_GOOD;
	snprintf(why, TG_STATE_WHY_SIZE, "line %u: %s", parser.line, parser.why);
	g_array_set_size(snapshot->records, 0);
	snapshot->budget.count = 0;
	snapshot->versions = (struct tg_version_vector){ 0 };
	return TG_STATE_DAMAGED;
}
