// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/key.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "trap/text.h"

#define MOST_BYTES 4096

/* By stdio, so that a pipe will do, and an endless device ends. */
static void read_text(const char *path, char text[MOST_BYTES + 1])
{
	FILE *file = fopen(path, "re");
	const size_t length = file ? fread(text, 1, MOST_BYTES + 1, file) : 0;

	if (!file || ferror(file))
		tg_die("cannot read the key from %s: %s", path, g_strerror(errno));
	fclose(file);
	if (length > MOST_BYTES)
		tg_die("%s has over %d bytes; it should hold only the key", path, MOST_BYTES);
	if (memchr(text, '\0', length))
		tg_die("%s is not plain text; save the key as ASCII or UTF-8", path);
	text[length] = '\0';
}

static uint64_t read_key(const char *path)
{
	char text[MOST_BYTES + 1], *rest = text;
	unsigned int key_line = 0;
	const char *line_end;
	uint64_t key = 0;

	read_text(path, text);
	line_end = strchr(text, '\n') ? "\n" : "\r";
	if (g_str_has_prefix(rest, TG_BYTE_ORDER_MARK))
		rest += strlen(TG_BYTE_ORDER_MARK);
	for (unsigned int number = 1; rest; number++) {
		char *line = strsep(&rest, line_end);

		line[strcspn(line, "#")] = '\0';
		if (!*g_strstrip(line))
			continue;
		if (!tg_parse_count(line, 0, UINT64_MAX, &key))
			tg_die("%s, line %u: expected only a 64-bit number, such as 0x1", path,
			       number);
		if (key_line)
			tg_die("%s has keys on lines %u and %u; keep one", path, key_line, number);
		key_line = number;
	}
	if (!key_line)
		tg_die("%s holds no key; write it there as a 64-bit number, such as 0x1", path);
	return key;
}

uint64_t tg_key_option(const char *option, const struct tg_given_key *given)
{
	uint64_t key = 0;

	if (given->text && given->file)
		tg_usage_error("give %s or %s-file, not both", option, option);
	if (given->text && !tg_parse_count(given->text, 0, UINT64_MAX, &key))
		tg_usage_error("%s takes a 64-bit number, such as 0x1", option);
	return given->file ? read_key(given->file) : key;
}
