// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/past/files.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/conf-file.h"
#include "history/reader.h"
#include "tools/cli/name-map.h"
#include "tools/cli/opensm-paths.h"
#include "tools/client/exchange.h"
#include "tools/cli/watch-paths.h"

#define MOST_FILES 64

char **tg_history_option;

struct source {
	const char *path;
	struct stat status;
	struct tg_history_reader reader;
	struct tg_entry entry;
	bool more;
};

static bool take_place(void *paths, const json_t *item, G_GNUC_UNUSED char why[TG_WHY_SIZE])
{
	const char *path = json_string_value(json_object_get(item, "file"));

	if (path && !json_is_true(json_object_get(item, "complete")))
		tg_note("the plugin could not bring %s up to date", path);
	if (path)
		g_ptr_array_add(paths, g_strdup(path));
	return true;
}

bool tg_past_ask(GPtrArray *paths, GError **error)
{
	json_auto_t *request = tg_request_new("history", NULL);
	json_auto_t *last = tg_exchange(request, take_place, paths, error);

	return last;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void add_folder(GPtrArray *paths, const char *path)
{
	g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);

	for (const char *name; folder && (name = g_dir_read_name(folder));)
		if (g_str_has_suffix(name, ".history"))
			g_ptr_array_add(paths, g_build_filename(path, name, NULL));
	g_ptr_array_sort(paths, by_name);
}

static void add_configured(GPtrArray *paths)
{
	g_autofree char *pattern = NULL;
	struct tg_options options;
	glob_t found = { 0 };
	struct tg_conf conf;

	if (!tg_conf_read(&conf, OSM_DEFAULT_CONFIG_FILE, NULL, NULL, NULL))
		return;
	tg_options_parse(&options, conf.plugin_options, NULL, NULL);
	pattern = tg_path_pattern(options.history_file);
	if (!glob(pattern, 0, NULL, &found))
		for (size_t i = 0; i < found.gl_pathc; i++)
			g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
	globfree(&found);
	tg_conf_clear(&conf);
}

bool tg_past_find(GPtrArray *paths, GError **error)
{
	const char *cache = g_getenv("OSM_CACHE_DIR");
	g_autofree char *watched = tg_watch_folder();

	for (char **path = tg_history_option; path && *path; path++) {
		const guint before = paths->len;

		if (g_file_test(*path, G_FILE_TEST_IS_DIR))
			add_folder(paths, *path);
		else
			g_ptr_array_add(paths, g_strdup(*path));
		if (paths->len == before)
			return tg_set_error(error, "no history file can be found in %s", *path);
	}
	if (tg_history_option)
		return true;
	cache = cache && *cache ? cache : OSM_DEFAULT_CACHE_DIR;
	add_folder(paths, cache);
	add_configured(paths);
	if (!paths->len)
		add_folder(paths, watched);
	return paths->len ||
	       tg_set_error(error, "no history file can be found in %s; name one with --history",
			    cache);
}

static bool cannot_read(const struct source *source, const char *why, GError **error)
{
	return tg_set_error(error, "cannot read %s: %s", source->path, why);
}

static bool open_source(struct source *source, GError **error)
{
	const int fd = open(source->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	enum tg_history_kind kind;

	source->reader.fd = fd;
	if (fd < 0 || fstat(fd, &source->status))
		return cannot_read(source, g_strerror(errno), error);
	if (!S_ISREG(source->status.st_mode))
		return cannot_read(source, "it is not a regular file", error);
	kind = tg_history_begin(&source->reader, fd);
	if (kind == TG_HISTORY_NEWER)
		return cannot_read(source, "a later trapguard wrote it", error);
	if (kind == TG_HISTORY_FOREIGN)
		return cannot_read(source, "it is not a history of trapguard", error);
	source->more = tg_history_next(&source->reader, &source->entry);
	return true;
}

static bool is_repeat(const struct source *sources, const struct source *source)
{
	for (const struct source *other = sources; other < source; other++)
		if (other->status.st_dev == source->status.st_dev &&
		    other->status.st_ino == source->status.st_ino)
			return true;
	return false;
}

static struct source *oldest(struct source *sources, guint count)
{
	struct source *found = NULL;

	for (struct source *source = sources; source < sources + count; source++)
		if (source->more && (!found || source->entry.event.time < found->entry.event.time))
			found = source;
	return found;
}

static bool close_source(const struct source *source, GError **error)
{
	if (source->reader.fd >= 0)
		close(source->reader.fd);
	if (source->reader.damaged)
		tg_note("%s: damaged lines were skipped: %" PRIu64, source->path,
			source->reader.damaged);
	return !source->reader.error ||
	       cannot_read(source, g_strerror(-source->reader.error), error);
}

bool tg_past_read(const GPtrArray *paths, tg_entry_fn *each, void *data, GError **error)
{
	struct source *sources;
	bool good = tg_map_load(error);
	guint count = 0;

	if (good && paths->len > MOST_FILES)
		return tg_set_error(error, "at most %d history files are read together",
				    MOST_FILES);
	sources = g_new0(struct source, paths->len);
	for (; good && count < paths->len; count++) {
		sources[count].path = paths->pdata[count];
		good = open_source(&sources[count], error);
		sources[count].more &= !is_repeat(sources, &sources[count]);
	}
	for (struct source *source; good && (source = oldest(sources, count));) {
		tg_map_rename(&source->entry.event.port);
		tg_map_rename(&source->entry.event.peer);
		source->entry.file = source - sources;
		each(data, &source->entry);
		source->more = tg_history_next(&source->reader, &source->entry);
	}
	while (count--)
		good &= close_source(&sources[count], good ? error : NULL);
	g_free(sources);
	return good;
}
