// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/conf-file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/words.h"

#define BOM "\xef\xbb\xbf"
#define C_SPACES " \t\n\v\f\r"

enum key {
	PLUGIN_NAME,
	PLUGIN_OPTIONS,
	BABBLING_PORT_POLICY,
	SWEEP_ON_TRAP,
	ROUTING_ENGINE,
	KEYS
};

static const char *const keys[KEYS] = {
	[PLUGIN_NAME] = "event_plugin_name",
	[PLUGIN_OPTIONS] = "event_plugin_options",
	[BABBLING_PORT_POLICY] = "babbling_port_policy",
	[SWEEP_ON_TRAP] = "sweep_on_trap",
	[ROUTING_ENGINE] = "routing_engine",
};

struct reader {
	struct tg_conf *conf;
	unsigned int line;
	tg_conf_complain_fn *complain;
	void *context;
};

G_GNUC_PRINTF(2, 3) static void mistake(const struct reader *reader, const char *format, ...)
{
	g_autofree char *message = NULL;
	va_list arguments;

	if (!reader->complain)
		return;
	va_start(arguments, format);
	message = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	reader->complain(reader->context, reader->line, message);
}

static char *printable(const char *text)
{
	return tg_span_printable((struct tg_span){ text, strlen(text) });
}

/* Drops the blanks around a value, then one pair of quotes. */
static char *bare_value(char *value)
{
	size_t length;

	value += strspn(value, C_SPACES);
	length = strlen(value);
	while (length && strchr(C_SPACES, value[length - 1]))
		value[--length] = '\0';
	if (length && strchr("\"'", value[0]) && value[length - 1] == value[0]) {
		value[length - 1] = '\0';
		return length > 1 ? value + 1 : value;
	}
	return value;
}

static bool read_boolean(const struct reader *reader, enum key key, const char *value)
{
	bool on = !strcmp(value, "TRUE");

	if (!on && g_ascii_strcasecmp(value, "FALSE")) {
		g_autofree char *typed = printable(value);

		mistake(reader, "OpenSM reads '%s %s' as FALSE: write TRUE or FALSE, in capitals",
			keys[key], typed);
	}
	return on;
}

static void replace(char **field, const char *value)
{
	g_free(*field);
	*field = strcmp(value, "(null)") ? g_strdup(value) : NULL;
}

static void read_string(const struct reader *reader, enum key key, const char *value, char **field,
			unsigned int *line)
{
	if (*field && **field && !strstr(value, *field))
		mistake(reader, "%s here replaces that of line %u: put both on one line", keys[key],
			*line);
	replace(field, value);
	*line = reader->line;
}

static void read_engines(const struct reader *reader, const char *value)
{
	replace(&reader->conf->routing_engine, value);
	reader->conf->routing_engine_line = reader->line;
}

static void read_setting(const struct reader *reader, enum key key, const char *value)
{
	struct tg_conf *conf = reader->conf;

	if (key == PLUGIN_NAME)
		read_string(reader, key, value, &conf->plugin_name, &conf->plugin_name_line);
	else if (key == PLUGIN_OPTIONS)
		read_string(reader, key, value, &conf->plugin_options, &conf->plugin_options_line);
	else if (key == ROUTING_ENGINE)
		read_engines(reader, value);
	else if (key == BABBLING_PORT_POLICY)
		conf->babbling_port_policy = read_boolean(reader, key, value);
	else
		conf->sweep_on_trap = read_boolean(reader, key, value);
}

/* OpenSM skips a key that it does not know. Says so if it looks meant for us. */
static void check_unknown(const struct reader *reader, const char *token, const char *value)
{
	g_autofree char *typed = printable(token);
	struct tg_span name = { token, 0 };
	struct tg_word word;

	while (*name.start && !g_ascii_isalpha(*name.start))
		name.start++;
	while (g_ascii_isalpha(name.start[name.length]) || name.start[name.length] == '_' ||
	       name.start[name.length] == '-')
		name.length++;
	for (enum key key = 0; key < KEYS; key++) {
		if (!tg_span_is(name, keys[key]))
			continue;
		if (g_str_has_prefix(token, BOM))
			mistake(reader, "a byte order mark hides %s from OpenSM: remove it",
				keys[key]);
		else
			mistake(reader, "OpenSM skips '%s': write %s, a space and the value", typed,
				keys[key]);
		return;
	}
	if (tg_next_word(&token, &word) && word.ours)
		mistake(reader, "OpenSM skips '%s': it belongs on the event_plugin_options line",
			typed);
	else if (strcasestr(value, "trapguard") && strcasestr(typed, "plug"))
		mistake(reader, "OpenSM skips '%s': the keys are %s and %s", typed,
			keys[PLUGIN_NAME], keys[PLUGIN_OPTIONS]);
}

static void cut_comment(const struct reader *reader, char *line)
{
	char *hash = strchr(line, '#');
	bool hides_ours;

	if (!hash)
		return;
	hides_ours = hash > line && !strchr(C_SPACES, hash[-1]) && strcasestr(hash, "trapguard.");
	*hash = '\0';
	if (hides_ours && strstr(line, keys[PLUGIN_OPTIONS]))
		mistake(reader,
			"a # inside a word starts a comment, which hides the options after it");
}

static void read_line(const struct reader *reader, char *line)
{
	char *token, *value;

	cut_comment(reader, line);
	token = strtok_r(line, " \t\n", &value);
	if (!token)
		return;
	value = bare_value(value);
	if (!strcmp(token, "node_name_map_name"))
		replace(&reader->conf->node_name_map, value);
	for (enum key key = 0; key < KEYS; key++) {
		if (!strcmp(token, keys[key])) {
			read_setting(reader, key, value);
			return;
		}
	}
	check_unknown(reader, token, value);
}

static void check_line(const struct reader *reader, const char *line, size_t length)
{
	while (length && line[length - 1] && strchr(C_SPACES, line[length - 1]))
		length--;
	if (memchr(line, '\r', length))
		mistake(reader, "a carriage return alone does not end a line for OpenSM: use LF");
	else if (length > TG_CONF_MAX_LINE)
		mistake(reader,
			"%zu characters: OpenSM cuts a line at %d and reads the rest as another",
			length, TG_CONF_MAX_LINE);
}

void tg_conf_parse(struct tg_conf *conf, const char *text, size_t size,
		   tg_conf_complain_fn *complain, void *context)
{
	struct reader reader = { conf, 1, complain, context };
	const char *end = text + size;

	*conf = (struct tg_conf){ .sweep_on_trap = true };
	if (memchr(text, '\0', size)) {
		mistake(&reader, "the file has NUL bytes, as UTF-16 does: save it as plain text");
		reader.complain = NULL;
	}
	for (; text < end; reader.line++) {
		const char *newline = memchr(text, '\n', end - text);
		const char *next = newline ? newline + 1 : end;

		check_line(&reader, text, next - text);
		while (text < next) {
			size_t length = MIN(next - text, TG_CONF_MAX_LINE);
			g_autofree char *piece = g_strndup(text, length);

			read_line(&reader, piece);
			text += length;
		}
	}
}

/* Returns NULL, or why not. */
static const char *read_file(int fd, GString *text)
{
	struct stat status;
	char block[4096];
	ssize_t got;

	if (fstat(fd, &status))
		return g_strerror(errno);
	if (!S_ISREG(status.st_mode))
		return "not a regular file";
	while ((got = TEMP_FAILURE_RETRY(read(fd, block, sizeof(block)))) > 0) {
		g_string_append_len(text, block, got);
		if (text->len > TG_CONF_MAX_SIZE)
			return "larger than the limit of 1 MiB";
	}
	return got ? g_strerror(errno) : NULL;
}

char *tg_conf_load(const char *path, size_t *size, GError **error)
{
	GString *text = g_string_new(NULL);
	int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
	const char *problem = fd < 0 ? g_strerror(errno) : read_file(fd, text);

	if (fd >= 0)
		close(fd);
	if (problem)
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s: %s", path, problem);
	*size = text->len;
	return g_string_free(text, problem != NULL);
}

bool tg_conf_read(struct tg_conf *conf, const char *path, tg_conf_complain_fn *complain,
		  void *context, GError **error)
{
	size_t size;
	g_autofree char *text = tg_conf_load(path, &size, error);

	*conf = (struct tg_conf){ 0 };
	if (text)
		tg_conf_parse(conf, text, size, complain, context);
	return text;
}

bool tg_conf_loads(const struct tg_conf *conf, const char *name, unsigned int *plugins)
{
	g_autofree char *names = g_strdup(conf->plugin_name ? conf->plugin_name : "");
	bool found = false;
	char *rest;

	*plugins = 0;
	/* Only the first name may end in a comma: OpenSM keeps a later one as part of the name. */
	for (const char *each = strtok_r(names, ", \t\n", &rest); each;
	     each = strtok_r(NULL, " \t\n", &rest)) {
		found = found || !strcmp(each, name);
		++*plugins;
	}
	return found;
}

void tg_conf_clear(struct tg_conf *conf)
{
	g_clear_pointer(&conf->plugin_name, g_free);
	g_clear_pointer(&conf->plugin_options, g_free);
	g_clear_pointer(&conf->node_name_map, g_free);
	g_clear_pointer(&conf->routing_engine, g_free);
}
