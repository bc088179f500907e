// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "standalone/keys.h"

#include <string.h>

#include "service/file.h"
#include "trap/text.h"

#define MOST_MIB 64

struct pair {
	uint64_t guid, key;
};

static bool take_number(char **rest, uint64_t *number)
{
	const char *start = *rest + strspn(*rest, " \t,;");

	errno = 0;
	*number = g_ascii_strtoull(start, rest, 16);
	return g_ascii_isxdigit(*start) && !errno;
}

/* Returns the number of a line that is wrong, or 0. */
static unsigned int parse(char *text, GHashTable *table)
{
	const char *line_end = strchr(text, '\n') ? "\n" : "\r";

	text += g_str_has_prefix(text, TG_BYTE_ORDER_MARK) * strlen(TG_BYTE_ORDER_MARK);
	for (unsigned int number = 1; text; number++) {
		char *line = strsep(&text, line_end);
		struct pair pair, *kept;

		line[strcspn(line, "#")] = '\0';
		if (!*g_strstrip(line))
			continue;
		if (!take_number(&line, &pair.guid) || !take_number(&line, &pair.key) || *line)
			return number;
		kept = g_new(struct pair, 1);
		*kept = pair;
		g_hash_table_add(table, kept);
	}
	return 0;
}

static uint64_t commonest(GHashTable *table)
{
	g_autoptr(GHashTable) counts = g_hash_table_new(g_int64_hash, g_int64_equal);
	GHashTableIter each;
	uint64_t best = 0;
	guint most = 0;
	void *entry;

	for (g_hash_table_iter_init(&each, table); g_hash_table_iter_next(&each, &entry, NULL);) {
		struct pair *pair = entry;
		const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, &pair->key)) + 1;

		g_hash_table_insert(counts, &pair->key, GUINT_TO_POINTER(count));
		best = count > most ? pair->key : best;
		most = MAX(most, count);
	}
	return best;
}

/* No message repeats a line, as it may have a key. */
static bool load(struct tg_keys *keys, enum tg_key_kind kind, GError **error)
{
	g_autofree char *path =
		g_build_filename(keys->folder, kind == TG_M_KEY ? "guid2mkey" : "guid2vskey", NULL);
	g_autoptr(GHashTable) table =
		g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
	g_autoptr(GString) text = g_string_new(NULL);
	const int failure = tg_file_read_linked(path, MOST_MIB << 20, text);
	const bool binary = strlen(text->str) < text->len;
	const unsigned int line = parse(text->str, table);

	if (failure && failure != -ENOENT) {
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED,
			    "cannot read the keys in %s: %s", path, tg_file_error(failure));
		return false;
	}
	if (binary) {
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
			    "%s: the file is binary or UTF-16, not plain text", path);
		return false;
	}
	if (line) {
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL,
			    "%s:%u: expected a port GUID and a key, both in hexadecimal", path,
			    line);
		return false;
	}
	keys->usual[kind] = commonest(table);
	g_clear_pointer(&keys->by_guid[kind], g_hash_table_unref);
	keys->by_guid[kind] = g_steal_pointer(&table);
	return true;
}

bool tg_keys_load(struct tg_keys *keys, GError **error)
{
	const bool m_keys = keys->given_m_key || load(keys, TG_M_KEY, error);

	return load(keys, TG_VS_KEY, m_keys ? error : NULL) && m_keys;
}

void tg_keys_clear(struct tg_keys *keys)
{
	for (enum tg_key_kind kind = 0; kind < TG_KEY_KINDS; kind++)
		g_clear_pointer(&keys->by_guid[kind], g_hash_table_unref);
}

uint64_t tg_keys_find(const struct tg_keys *keys, enum tg_key_kind kind, uint64_t guid)
{
	const struct pair *pair =
		keys->by_guid[kind] ? g_hash_table_lookup(keys->by_guid[kind], &guid) : NULL;

	if (kind == TG_M_KEY && keys->given_m_key)
		return keys->given_m_key;
	return pair ? pair->key : keys->usual[kind];
}
