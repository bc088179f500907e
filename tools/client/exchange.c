// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/client/exchange.h"

#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tools/cli/process.h"
#include "tools/client/connect.h"

#define LONGEST_LINE 65536

struct reader {
	int fd;
	tg_time timeout; /* for each part of the reply */
	size_t start, end; /* of what is in the buffer, and not yet taken */
	char buffer[LONGEST_LINE];
};

json_t *tg_request_new(const char *command, const char *port)
{
	return json_pack("{s:i, s:s, s:o*}", "version", TG_JSON_VERSION, "command", command, "port",
			 port ? tg_json_text(port) : NULL);
}

bool tg_bad_reply(GError **error, const char *why)
{
	return tg_set_error(
		error,
		"cannot read the plugin's answer: %s; after an upgrade, restart OpenSM to load the new plugin",
		why);
}

static bool receive(struct reader *reader, GError **error)
{
	ssize_t got;

	reader->end -= reader->start;
	memmove(reader->buffer, reader->buffer + reader->start, reader->end);
	reader->start = 0;
	if (reader->end == LONGEST_LINE)
		return tg_bad_reply(error, "a line has over " G_STRINGIFY(LONGEST_LINE) " bytes");
	if (!tg_wait(reader->fd, tg_after(tg_monotonic_now(), reader->timeout)))
		return tg_set_error(error,
				    "OpenSM did not answer in %g s; it may be stopped or hung",
				    (double)reader->timeout / (double)TG_SEC);
	got = recv(reader->fd, reader->buffer + reader->end, LONGEST_LINE - reader->end, 0);
	if (got <= 0)
		return tg_set_error(error,
				    "OpenSM closed the connection before the end of its answer");
	reader->end += got;
	return true;
}

/* Has one of the keys item, ok and error. */
static json_t *next_line(struct reader *reader, GError **error)
{
	json_auto_t *line = NULL;
	const char *start, *newline;

	while (!(newline =
			 memchr(reader->buffer + reader->start, '\n', reader->end - reader->start)))
		if (!receive(reader, error))
			return NULL;
	start = reader->buffer + reader->start;
	reader->start += newline + 1 - start;
	line = json_loadb(start, newline - start, 0, NULL);
	if (json_object_get(line, "item") || json_object_get(line, "ok") ||
	    json_object_get(line, "error"))
		return json_incref(line);
	tg_bad_reply(error, "it is not that of the trapguard plugin");
	return NULL;
}

/* The command sends nothing malformed, so only an older plugin complains of its requests. */
static bool is_unknown_request(const json_t *line)
{
	const char *error = json_string_value(json_object_get(line, "error")) ?: "";

	return g_regex_match_simple("^(\"command\"|\"port\" must|a request has at most)", error, 0,
				    0);
}

static json_t *read_reply(struct reader *reader, tg_item_fn *each, void *data, GError **error)
{
	for (;;) {
		json_auto_t *line = next_line(reader, error);
		const json_t *item = json_object_get(line, "item");
		char why[TG_WHY_SIZE];

		if (!item && !is_unknown_request(line))
			return json_incref(line);
		if (!item || (each && !each(data, item, why))) {
			tg_bad_reply(error, item ? why : "it does not know this request");
			return NULL;
		}
	}
}

json_t *tg_exchange(const json_t *request, tg_item_fn *each, void *data, GError **error)
{
	const bool follow = json_is_true(json_object_get(request, "follow"));
	g_autofree char *text = json_dumps(request, JSON_COMPACT);
	g_autofree char *line = g_strconcat(text, "\n", NULL);
	struct reader reader = { .timeout = follow ? TG_NEVER : tg_client_timeout() };
	json_t *last;

	reader.fd = tg_client_connect(error);
	if (reader.fd < 0)
		return NULL;
	/* If this fails, the plugin has hung up, and may have said why. */
	send(reader.fd, line, strlen(line), MSG_NOSIGNAL);
	last = read_reply(&reader, each, data, error);
	close(reader.fd);
	return last;
}
