// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/control/request.h"

#include <string.h>

#include "record/json.h"
#include "trap/text.h"

#define ROW(id, name, needs_port, step) { name, needs_port },
#define LAST_BLOCK 767 /* of unicast LIDs */
#define SECONDS_A_DAY 86400.0
#define LAST_SECOND 1e10 /* in the year 2286; as nanoseconds, it still fits */

static const struct {
	const char *name;
	bool needs_port;
} commands[] = { TG_COMMAND_TABLE(ROW) };

/* A key that is null counts as left out. */
static const json_t *get(const json_t *object, const char *key)
{
	const json_t *value = json_object_get(object, key);

	return json_is_null(value) ? NULL : value;
}

static const char *read_command(struct tg_request *request, const json_t *object)
{
	const char *name = json_string_value(get(object, "command"));

	if (json_integer_value(get(object, "version")) != TG_JSON_VERSION)
		return "\"version\" must be " G_STRINGIFY(TG_JSON_VERSION);
	for (enum tg_command command = 0; name && command < TG_COMMANDS; command++) {
		if (strcmp(name, commands[command].name) == 0) {
			request->command = command;
			return NULL;
		}
	}
	return "\"command\" must be status, ports, port, find, cabling, tables, subscribers, events, "
	       "history, disable, drain, preview, release, mute, accept or reload";
}

static const char *read_ports(struct tg_request *request, const json_t *ports)
{
	const size_t count = json_array_size(ports);
	const char *mistake = NULL;

	if (!count || count > TG_MOST_LISTED_PORTS)
		return "\"ports\" must be an array of 1 to " G_STRINGIFY(
			TG_MOST_LISTED_PORTS) " ports";
	request->ports = g_array_sized_new(FALSE, FALSE, sizeof(struct tg_port_spec), count);
	for (size_t i = 0; !mistake && i < count; i++) {
		const json_t *port = json_array_get(ports, i);
		struct tg_port_spec spec;

		if (!json_is_string(port))
			return "each of \"ports\" must be a string: GUID/PORT, LID/PORT or NAME/PORT";
		mistake = tg_port_spec_parse(&spec, json_string_value(port),
					     json_string_length(port));
		g_array_append_val(request->ports, spec);
	}
	return mistake;
}

static const char *read_port(struct tg_request *request, const json_t *object)
{
	const json_t *port = get(object, "port"), *ports = get(object, "ports");

	if (ports &&
	    (request->command >= TG_COMMAND_DISABLE || request->command == TG_COMMAND_PORT))
		return port ? "a request has either \"port\" or \"ports\"" :
			      read_ports(request, ports);
	if (!port && !commands[request->command].needs_port)
		return NULL;
	if (!json_is_string(port))
		return "\"port\" must be a string: GUID/PORT, LID/PORT or NAME/PORT";
	request->has_port = true;
	return tg_port_spec_parse(&request->port, json_string_value(port),
				  json_string_length(port));
}

static tg_time from_seconds(double seconds)
{
	return (tg_time)(CLAMP(seconds, 0, LAST_SECOND) * G_USEC_PER_SEC + 0.5) * TG_USEC;
}

static const char *read_range(struct tg_request *request, const json_t *object)
{
	const json_t *since = get(object, "since"), *follow = get(object, "follow");

	if (since && !json_is_number(since))
		return "\"since\" must be a number of seconds since 1970";
	if (follow && !json_is_boolean(follow))
		return "\"follow\" must be true or false";
	request->since = from_seconds(json_number_value(since));
	request->follow = request->command == TG_COMMAND_EVENTS && json_is_true(follow);
	return NULL;
}

static const char *read_duration(struct tg_request *request, const json_t *object)
{
	const json_t *value = get(object, "seconds");
	const double seconds = json_number_value(value);

	if (request->command != TG_COMMAND_MUTE)
		return NULL;
	if (!json_is_number(value) || seconds < 0 || seconds > TG_MUTE_MOST_DAYS * SECONDS_A_DAY)
		return "\"seconds\" must be a number from 0 to " G_STRINGIFY(
			TG_MUTE_MOST_DAYS) " days";
	request->duration = from_seconds(seconds);
	return NULL;
}

static const char *read_check(struct tg_request *request, const json_t *object)
{
	const json_t *value = request->command == TG_COMMAND_RELEASE ? get(object, "check") : NULL;
	const double seconds = json_number_value(value);

	if (!value)
		return NULL;
	if (!json_is_number(value) || seconds < 0 || seconds > TG_CHECK_MOST_DAYS * SECONDS_A_DAY)
		return "\"check\" must be a number of seconds, up to " G_STRINGIFY(
			TG_CHECK_MOST_DAYS) " days";
	request->duration = from_seconds(seconds);
	return request->force && request->duration ? "a release has either \"check\" or \"force\"" :
						     NULL;
}

static const char *read_note(struct tg_request *request, const json_t *object)
{
	const json_t *note = get(object, "note");

	if (!note)
		return NULL;
	if (!json_is_string(note) || json_string_length(note) > TG_NOTE_MOST)
		return "\"note\" must be a string of at most " G_STRINGIFY(TG_NOTE_MOST) " bytes";
	tg_text_clean(request->note, sizeof(request->note), json_string_value(note));
	return NULL;
}

static const char *read_flags(struct tg_request *request, const json_t *object)
{
	const json_t *forget = get(object, "forget"), *force = get(object, "force");

	request->forget = json_is_true(forget);
	request->force = json_is_true(force);
	request->inactive = json_is_true(get(object, "inactive"));
	request->unread = json_is_true(get(object, "unread"));
	if (force && !json_is_boolean(force))
		return "\"force\" must be true or false";
	return forget && !json_is_boolean(forget) ? "\"forget\" must be true or false" : NULL;
}

static const char *read_previewed(struct tg_request *request, const json_t *object)
{
	const char *name = json_string_value(get(object, "order"));

	if (request->command != TG_COMMAND_PREVIEW)
		return NULL;
	request->previewed = g_strcmp0(name, "drain") ? TG_COMMAND_DISABLE : TG_COMMAND_DRAIN;
	return g_strcmp0(name, commands[request->previewed].name) ?
		       "\"order\" must be disable or drain" :
		       NULL;
}

static const char *read_blocks(struct tg_request *request, const json_t *object)
{
	const json_t *blocks = get(object, "blocks");
	const size_t count = json_array_size(blocks);

	if (request->command != TG_COMMAND_TABLES)
		return NULL;
	if (!count || count > TG_MOST_BLOCKS)
		return "\"blocks\" must be an array of 1 to " G_STRINGIFY(
			TG_MOST_BLOCKS) " numbers";
	for (size_t i = 0; i < count; i++) {
		const json_t *block = json_array_get(blocks, i);
		const json_int_t number = json_integer_value(block);

		if (!json_is_integer(block) || number < 0 || number > LAST_BLOCK)
			return "each of \"blocks\" must be a number from 0 to " G_STRINGIFY(
				LAST_BLOCK);
		request->blocks[request->block_count++] = number;
	}
	return NULL;
}

const char *tg_request_parse(struct tg_request *request, const char *text, size_t length)
{
	static const char *(*const readers[])(struct tg_request *, const json_t *) = {
		read_command, read_port,  read_range,	  read_duration, read_note,
		read_flags,   read_check, read_previewed, read_blocks,
	};
	const char *mistake = NULL;
	json_t *object;

	*request = (struct tg_request){ 0 };
	if (length >= TG_REQUEST_SIZE)
		return "a request has at most " G_STRINGIFY(TG_REQUEST_SIZE) " bytes";
	object = json_loadb(text, length, JSON_REJECT_DUPLICATES, NULL);
	if (!json_is_object(object))
		mistake = "a request is a JSON object on one line";
	for (size_t i = 0; !mistake && i < G_N_ELEMENTS(readers); i++)
		mistake = readers[i](request, object);
	json_decref(object);
	return mistake;
}

void tg_request_clear(struct tg_request *request)
{
	g_clear_pointer(&request->ports, g_array_unref);
}
