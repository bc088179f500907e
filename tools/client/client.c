// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/client.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "config/value.h"
#include "record/json.h"
#include "tools/client/connect.h"
#include "tools/client/name-map.h"
#include "tools/cli/command.h"
#include "trap/text.h"

#define PATIENCE (20 * TG_SEC) /* OpenSM holds its lock while it computes routes */
#define LONGEST_LINE 65536

char *tg_client_socket;
static char *map_file;

const GOptionEntry tg_client_options[] = {
	{ "socket", 0, 0, G_OPTION_ARG_FILENAME, &tg_client_socket,
	  "The plugin's socket, if not the usual one", "PATH" },
	{ "node-name-map", 0, 0, G_OPTION_ARG_FILENAME, &map_file, "Take node names from this file",
	  "FILE" },
	G_OPTION_ENTRY_NULL,
};

int64_t tg_client_patience(void)
{
	const char *text = g_getenv("TRAPGUARD_TIMEOUT");
	tg_time patience = PATIENCE;

	if (text && *text && !tg_parse_duration(text, &patience))
		exit(tg_bad_value("TRAPGUARD_TIMEOUT", text, "a duration such as 30s"));
	return (int64_t)(CLAMP(patience, TG_MSEC, TG_HOUR) / TG_USEC);
}

static const char *text_of(const json_t *object, const char *key)
{
	const char *text = json_string_value(json_object_get(object, key));

	return text ? text : "";
}

static G_GNUC_PRINTF(1, 2) json_t *failure(const char *format, ...)
{
	g_autofree char *text = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	return json_pack("{s:o}", "error", tg_json_text(text));
}

/* Steals the line. Returns the last line, or NULL if more are to come. */
static json_t *take_line(json_t *line, tg_item_fn *each, void *data)
{
	json_t *item = json_object_get(line, "item");
	json_t *last = NULL;

	if (item) {
		tg_map_rename(item);
		if (each && !each(data, item))
			last = json_pack("{s:b, s:s}", "ok", true, "message", "");
	} else if (json_object_get(line, "ok") || json_object_get(line, "error")) {
		last = json_incref(line);
	} else {
		last = failure("the answer is not that of the trapguard plugin");
	}
	json_decref(line);
	return last;
}

static json_t *read_reply(int fd, int timeout_ms, tg_item_fn *each, void *data)
{
	char buffer[LONGEST_LINE];
	json_t *last = NULL;
	size_t used = 0;

	while (!last) {
		const int ready =
			poll(&(struct pollfd){ .fd = fd, .events = POLLIN }, 1, timeout_ms);
		const ssize_t got =
			ready > 0 ? recv(fd, buffer + used, LONGEST_LINE - used, 0) : -1;
		const char *start = buffer, *newline;

		if (!ready)
			return failure("OpenSM did not answer in %g s; it may be stopped or hung",
				       timeout_ms / 1000.0);
		if (got < 0 && errno == EINTR)
			continue;
		if (got <= 0)
			return failure("OpenSM closed the connection before the end of its answer");
		used += got;
		while (!last && (newline = memchr(start, '\n', buffer + used - start))) {
			last = take_line(json_loadb(start, newline - start, 0, NULL), each, data);
			start = newline + 1;
		}
		used -= start - buffer;
		memmove(buffer, start, used);
	}
	return last;
}

static json_t *exchange(const json_t *request, tg_item_fn *each, void *data)
{
	const char *path = tg_client_socket ? tg_client_socket : g_getenv("TRAPGUARD_SOCKET");
	const bool follow = json_is_true(json_object_get(request, "follow"));
	const int64_t patience = tg_client_patience();
	g_autofree char *text = json_dumps(request, JSON_COMPACT);
	g_autofree char *line = g_strconcat(text, "\n", NULL);
	g_autofree char *why = NULL;
	const int fd = tg_client_connect(path && *path ? path : NULL, patience, &why);
	json_t *last;

	if (fd < 0)
		return failure("%s", why);
	/* If this fails, the plugin has hung up, and may have said why. */
	send(fd, line, strlen(line), MSG_NOSIGNAL);
	last = read_reply(fd, follow ? -1 : (int)(patience / 1000), each, data);
	close(fd);
	return last;
}

static bool collect(void *items, json_t *item)
{
	return json_array_append(items, item) == 0;
}

/* The map has only first words that match: a node that OpenSM knows by that name is a rival. */
static void add_rival(json_t *nodes, const char *port)
{
	json_t *request = tg_client_request("port", port), *rows = json_array();
	json_t *last = exchange(request, collect, rows);

	if (json_integer_value(json_object_get(last, "matches")))
		json_array_extend(rows, json_object_get(last, "candidates"));
	for (size_t i = 0; i < json_array_size(rows); i++) {
		json_t *row = json_array_get(rows, i);
		bool known = false;

		for (size_t j = 0; j < json_array_size(nodes); j++)
			known |= json_equal(json_object_get(row, "node_guid"),
					    json_object_get(json_array_get(nodes, j), "node_guid"));
		if (!known)
			json_array_append(nodes, row);
	}
	json_decref(last);
	json_decref(rows);
	json_decref(request);
}

/* Turns a name from the map into its GUID. Returns NULL, or a last line with the error. */
static json_t *translate(json_t *request)
{
	const char *port = json_string_value(json_object_get(request, "port"));
	json_t *nodes, *last = NULL;
	struct tg_port_spec spec;
	enum tg_match match;

	if (!port || tg_port_spec_parse(&spec, port, strlen(port)))
		return NULL;
	nodes = tg_map_find(&spec, &match);
	if (match == TG_MATCH_FIRST_WORD)
		add_rival(nodes, port);
	if (json_array_size(nodes) > 1) {
		last = failure("%zu nodes match '%s'", json_array_size(nodes), spec.name);
		json_object_set(last, "candidates", nodes);
	} else if (match) {
		const char *guid = text_of(json_array_get(nodes, 0), "node_guid");

		json_object_set_new(request, "port",
				    spec.port == TG_ANY_PORT ?
					    json_string(guid) :
					    json_sprintf("%s/%d", guid, spec.port));
	}
	json_decref(nodes);
	return last;
}

json_t *tg_client_request(const char *command, const char *port)
{
	json_t *request = json_pack("{s:i, s:s}", "version", TG_JSON_VERSION, "command", command);

	if (port)
		json_object_set_new(request, "port", tg_json_text(port));
	return request;
}

json_t *tg_client_try(json_t *request, tg_item_fn *each, void *data)
{
	json_t *last = tg_map_load(map_file) ?
			       translate(request) :
			       failure("cannot read '%s' as a node name map", map_file);
	const json_t *candidates;

	if (!last)
		last = exchange(request, each, data);
	json_decref(request);
	candidates = json_object_get(last, "candidates");
	for (size_t i = 0; i < json_array_size(candidates); i++)
		tg_map_rename(json_array_get(candidates, i));
	return last;
}

char *tg_client_label(const json_t *end)
{
	const json_t *port = json_object_get(end, "port");
	char name[TG_NAME_SIZE];

	tg_text_clean(name, sizeof(name), text_of(end, "name"));
	if (!port)
		return g_strdup_printf("%s (%s)", name, text_of(end, "node_guid"));
	return g_strdup_printf("%s/%d (%s/%d)", name, (int)json_integer_value(port),
			       text_of(end, "guid"), (int)json_integer_value(port));
}

static void print_texts(const json_t *texts)
{
	for (size_t i = 0; i < json_array_size(texts); i++)
		fprintf(stderr, "  %s\n", json_string_value(json_array_get(texts, i)));
}

static void print_failure(const json_t *last)
{
	const json_t *candidates = json_object_get(last, "candidates");
	const json_int_t shown = (json_int_t)json_array_size(candidates);
	const json_int_t matches = json_integer_value(json_object_get(last, "matches"));

	tg_note("%s%s", text_of(last, "error"), shown ? "; the candidates are:" : "");
	for (json_int_t i = 0; i < shown; i++) {
		g_autofree char *label = tg_client_label(json_array_get(candidates, i));

		fprintf(stderr, "  %s\n", label);
	}
	if (matches > shown)
		fprintf(stderr, "  and %" JSON_INTEGER_FORMAT " more\n", matches - shown);
	print_texts(json_object_get(last, "complaints"));
	print_texts(json_object_get(last, "warnings"));
}

json_t *tg_client_call(json_t *request, tg_item_fn *each, void *data)
{
	json_t *last = tg_client_try(request, each, data);

	if (!json_object_get(last, "error"))
		return last;
	print_failure(last);
	json_decref(last);
	return NULL;
}

json_t *tg_client_fetch(json_t *request)
{
	json_t *items = json_array(), *last = tg_client_call(request, collect, items);

	if (!last) {
		json_decref(items);
		return NULL;
	}
	json_decref(last);
	return items;
}

bool tg_client_rename(json_t *item)
{
	if (!tg_map_load(map_file)) {
		tg_note("cannot read '%s' as a node name map", map_file);
		return false;
	}
	tg_map_rename(item);
	return true;
}
