// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/page/families.h"

#define PLACES 8
#define MOST_DIGITS 4

/* Returns its length, which is 0 if the name has no short number there. */
static int find_number(const char *name, unsigned int place, int *start)
{
	const char *rest = name;
	size_t length = 0;

	*start = 0;
	for (unsigned int i = 1; *(rest += strcspn(rest, G_CSET_DIGITS)); i++, rest += length) {
		*start = (int)(rest - name);
		length = strspn(rest, G_CSET_DIGITS);
		if (i == place)
			break;
	}
	return length <= MOST_DIGITS ? (int)length : 0;
}

struct tg_text tg_name_family(const char *name, unsigned int place)
{
	int start;
	const int length = find_number(name, place, &start);

	return length ? tg_text("%.*s*%s", start, name, name + start + length) :
			tg_text("%s", name);
}

struct tg_text tg_name_number(const char *name, unsigned int place)
{
	int start;
	const int length = find_number(name, place, &start);

	return tg_text("%.*s", length, name + start);
}

static unsigned int count_families(const GPtrArray *names, unsigned int place)
{
	g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

	for (guint i = 0; i < names->len; i++)
		g_hash_table_add(seen, g_strdup(tg_name_family(names->pdata[i], place).str));
	return g_hash_table_size(seen);
}

unsigned int tg_best_place(const GPtrArray *names, unsigned int *families)
{
	unsigned int best = 0;

	*families = count_families(names, 0);
	/* The last number usually counts within a rack or a pod, so it is preferred. */
	if (*families <= names->len / 3)
		return 0;
	for (unsigned int place = 1; place <= PLACES; place++) {
		const unsigned int count = count_families(names, place);

		if (count <= *families) {
			best = place;
			*families = count;
		}
	}
	return best;
}
