// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "config/engine-list.h"

#include <glib.h>
#include <string.h>

#include "config/words.h"

#define DEFAULT "minhop"
#define NO_FALLBACK "no_fallback"

/* Those of OpenSM 3.3.23 and 3.3.24. Letter case matters. */
static const char *const built_in[] = { "minhop", "updn",	"dnup", "file",	  "ftree", "lash",
					"dor",	  "torus-2QoS", "nue",	"dfsssp", "sssp",  NULL };

static char **split(const char *list)
{
	return g_strsplit_set(list ?: "", ", \t\n", -1);
}

static bool names_engine(const char *word)
{
	return *word && strcmp(word, NO_FALLBACK) != 0;
}

/* What OpenSM tries first, once it has skipped the names that it does not know; or NULL. */
static const char *first_tried(char **words)
{
	for (char **word = words; *word; word++)
		if (g_strv_contains(built_in, *word))
			return *word;
	return g_strv_contains((const char *const *)words, NO_FALLBACK) ? NULL : DEFAULT;
}

static void complain_of_unknown(const char *word, const char *tried,
				tg_engine_list_complain_fn *complain, void *context)
{
	g_autofree char *typed = tg_span_printable((struct tg_span){ word, strlen(word) });
	g_autofree char *choices = g_strjoinv(", ", (char **)built_in);
	g_autofree char *message = g_strdup_printf(
		"OpenSM has no routing engine '%s', and %s%s; it has %s", typed,
		tried ? "skips it and tries " : "with " NO_FALLBACK " routes nothing", tried ?: "",
		choices);

	complain(context, word, message);
}

void tg_engine_list_check(const char *list, tg_engine_list_complain_fn *complain, void *context)
{
	g_auto(GStrv) words = split(list);
	const char *tried = first_tried(words);
	bool any = false;

	for (char **word = words; *word; word++) {
		any |= names_engine(*word);
		/* It is in OpenSM's table of engines, with no function to set it up. */
		if (!strcmp(*word, "none"))
			complain(context, NULL,
				 "OpenSM crashes on the routing engine 'none': leave it out");
		else if (names_engine(*word) && !g_strv_contains(built_in, *word))
			complain_of_unknown(*word, tried, complain, context);
	}
	if (!any && !tried)
		complain(context, NULL,
			 "with " NO_FALLBACK " alone OpenSM routes nothing: name an engine too");
}

char *tg_engine_list_first(const char *list)
{
	g_auto(GStrv) words = split(list);

	for (char **word = words; *word; word++)
		if (names_engine(*word))
			return g_strdup(*word);
	return g_strdup(DEFAULT);
}
