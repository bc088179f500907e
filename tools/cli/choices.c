// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/choices.h"

#include "tools/cli/command.h"

static unsigned int bit_of(const char *word, const char *const *names)
{
	for (unsigned int i = 0; names[i]; i++)
		if (g_ascii_strcasecmp(word, names[i]) == 0)
			return 1U << i;
	return 0;
}

/* 0 for a list that is empty or has an unknown word. */
static unsigned int bits_of(const char *value, const char *const *names)
{
	g_auto(GStrv) words = g_strsplit_set(value, ", \t\r\n", -1);
	unsigned int bits = 0;

	for (char **word = words; *word; word++) {
		if (**word && !bit_of(*word, names))
			return 0;
		bits |= bit_of(*word, names);
	}
	return bits;
}

int tg_read_names(const char *option, char **values, const char *const *names, unsigned int *chosen)
{
	g_autofree char *list = g_strjoinv(", ", (char **)names);
	g_autofree char *allowed = g_strconcat("any of ", list, NULL);

	for (; values && *values; values++) {
		const unsigned int bits = bits_of(*values, names);

		if (!bits)
			return tg_bad_value(option, *values, allowed);
		*chosen |= bits;
	}
	return TG_EXIT_OK;
}
