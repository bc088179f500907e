// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/print/hosts.h"

#include <string.h>

#include "fabric/names.h"

#define LONGEST_LIST 100 /* bytes, after which the rest is only counted */
#define MOST_DIGITS 18

struct tg_text tg_host_text(const struct tg_port *port)
{
	char name[TG_NAME_SIZE];

	if (!tg_host_name_length(port))
		return tg_node_text(port);
	tg_short_name(name, port->name);
	return tg_text("%.*s", (int)strcspn(name, " "), name);
}

/* Of the name without the number at its end. */
static size_t prefix_length(const char *name)
{
	size_t length = strlen(name);

	for (int digits = 0; length && g_ascii_isdigit(name[length - 1]) && digits < MOST_DIGITS;
	     digits++)
		length--;
	return length;
}

int tg_host_order(const char *a, const char *b)
{
	const size_t prefix = prefix_length(a), other = prefix_length(b);

	return strncmp(a, b, MIN(prefix, other))       ?:
		       (int)prefix - (int)other	       ?:
		       (int)strlen(a) - (int)strlen(b) ?:
							 strcmp(a, b);
}

static bool shares_prefix(const char *a, const char *b)
{
	const size_t prefix = prefix_length(a);

	return prefix && a[prefix] && prefix == prefix_length(b) && b[prefix] &&
	       !strncmp(a, b, prefix) && !strchr(a, ' ');
}

static bool follows(const char *name, const char *next)
{
	const char *digits = name + prefix_length(name);
	char expected[MOST_DIGITS + 2];

	g_snprintf(expected, sizeof(expected), "%0*" G_GUINT64_FORMAT, (int)strlen(digits),
		   g_ascii_strtoull(digits, NULL, 10) + 1);
	return shares_prefix(name, next) && g_str_equal(expected, next + (digits - name));
}

/* Adds the names from `at` on that differ only in their numbers, and returns the next. */
static guint add_group(struct tg_text *list, const GPtrArray *names, guint at)
{
	char *const *name = (char *const *)names->pdata;
	const size_t prefix = prefix_length(name[at]);
	const guint first = at;
	struct tg_text numbers = { "" };

	do {
		const guint start = at;

		while (at + 1 < names->len && follows(name[at], name[at + 1]))
			at++;
		tg_text_add(&numbers, ",", "%s", name[start] + prefix);
		if (at > start)
			tg_text_add(&numbers, "-", "%s", name[at] + prefix);
	} while (++at < names->len && shares_prefix(name[first], name[at]) &&
		 strlen(list->str) + strlen(numbers.str) < LONGEST_LIST);
	if (at == first + 1)
		tg_text_add(list, ", ", "%s", name[first]);
	else
		tg_text_add(list, ", ", "%.*s[%s]", (int)prefix, name[first], numbers.str);
	return at;
}

struct tg_text tg_hosts_text(const GPtrArray *names)
{
	struct tg_text list = { "" };
	guint at = 0;

	while (at < names->len && strlen(list.str) < LONGEST_LIST)
		at = add_group(&list, names, at);
	if (at < names->len)
		tg_text_add(&list, " ", "and %u more", names->len - at);
	return list;
}

json_t *tg_texts_json(const GPtrArray *texts)
{
	json_t *array = json_array();

	for (guint i = 0; i < texts->len; i++)
		json_array_append_new(array, tg_json_text(texts->pdata[i]));
	return array;
}
