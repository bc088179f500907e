// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/mad/keys.h"

#include "tools/cli/key.h"
#include "tools/cli/opensm-paths.h"

static struct {
	struct tg_given_key m_key;
	char *folder;
} given;

static const GOptionEntry options[] = {
	TG_VALUE("keys", 0, &given.folder, "The folder with the SM's guid2mkey and guid2vskey",
		 "FOLDER"),
	TG_KEY_OPTIONS("m-key", 'y', &given.m_key, "One M_Key for every port"),
	{ "m_key", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_FILENAME, &given.m_key.text, NULL, NULL },
	{ 0 },
};

const struct tg_option_group tg_key_options = { "Keys:", options };

void tg_keys_from_options(struct tg_keys *keys)
{
	const char *cache = g_getenv("OSM_CACHE_DIR");
	g_autoptr(GError) error = NULL;

	*keys = (struct tg_keys){ .folder = given.folder	    ?:
						    cache && *cache ? cache :
								      OSM_DEFAULT_CACHE_DIR,
				  .given_m_key = tg_key_option("--m-key", &given.m_key) };
	if (given.folder && !g_file_test(given.folder, G_FILE_TEST_IS_DIR))
		tg_die("--keys takes the folder that has guid2mkey, and %s is no folder",
		       given.folder);
	if (tg_keys_load(keys, &error))
		return;
	if (given.folder)
		tg_die("%s", error->message);
	tg_note("%s; going on without them", error->message);
}
