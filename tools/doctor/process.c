// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/doctor/process.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "tools/cli/opensm-paths.h"

#define START_FIELD 19 /* of /proc/PID/stat, counted from the state */
#define DELETED " (deleted)"

/* OpenSM uses getopt_long_only(): one dash will do, as will a prefix, and flags may cluster. */
#define CONFIG_ARGUMENT "^(?|--?conf(?:ig?)?(?:=(.*))?|-[ezANWBIQvVoryx]*F(.+)?)$"
#define LISTENER "^\\S+ \\S+ \\S+ 00010000 \\S+ \\S+ +(\\d+) ([^@].*)$"

/* Once this is inlined, gcc 12 takes its result for a pointer to `text` itself. */
__attribute__((noinline)) static char *read_proc(pid_t pid, const char *name, size_t *size)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);
	char *text = NULL;

	g_file_get_contents(path, &text, size, NULL);
	return text;
}

static char *read_link(pid_t pid, const char *name)
{
	g_autofree char *path = g_strdup_printf("/proc/%d/%s", pid, name);

	return g_file_read_link(path, NULL);
}

static char **read_strings(pid_t pid, const char *name)
{
	size_t size;
	g_autofree char *text = read_proc(pid, name, &size);
	GPtrArray *strings;

	if (!text)
		return NULL;
	strings = g_ptr_array_new();
	for (size_t at = 0; at < size; at += strlen(text + at) + 1)
		g_ptr_array_add(strings, g_strdup(text + at));
	g_ptr_array_add(strings, NULL);
	return (char **)g_ptr_array_free(strings, FALSE);
}

char *tg_process_name(pid_t pid)
{
	g_autofree char *stat = read_proc(pid, "stat", NULL);
	const char *first = stat ? strchr(stat, '(') : NULL;
	const char *last = first ? strrchr(first, ')') : NULL;

	if (!last || g_str_has_prefix(last, ") Z"))
		return NULL;
	return g_strndup(first + 1, last - first - 1);
}

GArray *tg_opensm_list(void)
{
	g_autoptr(GDir) dir = g_dir_open("/proc", 0, NULL);
	GArray *pids = g_array_new(FALSE, FALSE, sizeof(pid_t));
	const char *entry;

	while (dir && (entry = g_dir_read_name(dir))) {
		const pid_t pid = (pid_t)strtol(entry, NULL, 10);
		g_autofree char *name = pid ? tg_process_name(pid) : NULL;

		if (g_strcmp0(name, "opensm") == 0)
			g_array_append_val(pids, pid);
	}
	return pids;
}

static int64_t microseconds(const struct timespec *time)
{
	return (int64_t)time->tv_sec * G_USEC_PER_SEC + time->tv_nsec / 1000;
}

static int64_t start_time(pid_t pid)
{
	g_autofree char *stat = read_proc(pid, "stat", NULL);
	const char *last = stat ? strrchr(stat, ')') : NULL;
	g_auto(GStrv) fields = g_strsplit(last ? last + 2 : "", " ", -1);
	struct timespec uptime;
	int64_t ticks;

	if (g_strv_length(fields) <= START_FIELD || clock_gettime(CLOCK_BOOTTIME, &uptime))
		return INT64_MAX;
	ticks = g_ascii_strtoll(fields[START_FIELD], NULL, 10) + 1;
	return g_get_real_time() - microseconds(&uptime) +
	       ticks * G_USEC_PER_SEC / sysconf(_SC_CLK_TCK);
}

static char *installed_program(void)
{
	static const char *const usual[] = { "opensm", "/usr/local/sbin/opensm", "/usr/sbin/opensm",
					     "/sbin/opensm" };
	char *found = NULL;

	for (size_t i = 0; i < G_N_ELEMENTS(usual) && !found; i++)
		found = g_find_program_in_path(usual[i]);
	return found;
}

/* The last one counts. */
static char *config_argument(char **arguments)
{
	g_autoptr(GRegex) regex = g_regex_new(CONFIG_ARGUMENT, G_REGEX_RAW, 0, NULL);
	char *file = g_strdup(OSM_DEFAULT_CONFIG_FILE);

	for (size_t i = 0; arguments && arguments[i]; i++) {
		g_autoptr(GMatchInfo) match = NULL;

		if (!g_regex_match(regex, arguments[i], 0, &match))
			continue;
		if (g_match_info_get_match_count(match) > 1) {
			g_free(file);
			file = g_match_info_fetch(match, 1);
		} else if (arguments[i + 1]) {
			g_free(file);
			file = g_strdup(arguments[++i]);
		}
	}
	return file;
}

void tg_opensm_read(struct tg_opensm *opensm, pid_t pid)
{
	g_auto(GStrv) arguments = pid ? read_strings(pid, "cmdline") : NULL;
	g_autofree char *config_file = config_argument(arguments);

	*opensm = (struct tg_opensm){ .pid = pid, .started = INT64_MAX };
	if (pid) {
		opensm->started = start_time(pid);
		opensm->program = read_link(pid, "exe");
		opensm->folder = read_link(pid, "cwd");
		opensm->environment = read_strings(pid, "environ");
		opensm->maps = read_proc(pid, "maps", NULL);
	} else {
		opensm->environment = g_new0(char *, 1);
	}
	if (!opensm->program && arguments && arguments[0] && g_path_is_absolute(arguments[0]))
		opensm->program = g_strdup(arguments[0]);
	if (!opensm->program)
		opensm->program = installed_program();
	opensm->config_file = tg_opensm_path(opensm, config_file);
}

char *tg_opensm_path(const struct tg_opensm *opensm, const char *path)
{
	if (g_path_is_absolute(path) || !opensm->pid)
		return g_strdup(path);
	if (opensm->folder)
		return g_build_filename(opensm->folder, path, NULL);
	/* Opening this fails, where the bare path might find some file of ours. */
	return g_strdup_printf("/proc/%d/cwd/%s", opensm->pid, path);
}

bool tg_opensm_predates(const struct tg_opensm *opensm, const char *path)
{
	struct stat info;

	/* Not st_mtim, which package managers and cp -p set back. */
	return path && stat(path, &info) == 0 && microseconds(&info.st_ctim) > opensm->started;
}

char *tg_opensm_mapped(const struct tg_opensm *opensm, const char *name, bool *replaced)
{
	g_auto(GStrv) lines = g_strsplit(opensm->maps ? opensm->maps : "", "\n", -1);
	g_autofree char *suffix = g_strconcat("/", name, NULL);

	for (char **line = lines; *line; line++) {
		const bool deleted = g_str_has_suffix(*line, DELETED);

		if (deleted)
			(*line)[strlen(*line) - strlen(DELETED)] = '\0';
		if (g_str_has_suffix(*line, suffix)) {
			*replaced = deleted;
			return g_strdup(strchr(*line, '/'));
		}
	}
	*replaced = false;
	return NULL;
}

/* The set of what its descriptors point to, or NULL. */
static GHashTable *open_files(pid_t pid)
{
	g_autofree char *folder = g_strdup_printf("/proc/%d/fd", pid);
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	GHashTable *files =
		dir ? g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) : NULL;
	const char *entry;

	while (dir && (entry = g_dir_read_name(dir))) {
		g_autofree char *path = g_build_filename(folder, entry, NULL);
		char *target = g_file_read_link(path, NULL);

		if (target)
			g_hash_table_add(files, target);
	}
	return files;
}

GPtrArray *tg_opensm_sockets(const struct tg_opensm *opensm)
{
	g_autoptr(GRegex) regex = g_regex_new(LISTENER, G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
	g_autoptr(GHashTable) files = open_files(opensm->pid);
	g_autofree char *table = read_proc(opensm->pid, "net/unix", NULL);
	g_autoptr(GMatchInfo) match = NULL;
	GPtrArray *paths;

	if (!files || !g_hash_table_size(files) || !table)
		return NULL;
	paths = g_ptr_array_new_with_free_func(g_free);
	for (g_regex_match(regex, table, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL)) {
		g_autofree char *file = g_match_info_expand_references(match, "socket:[\\1]", NULL);
		g_autofree char *path = g_match_info_fetch(match, 2);

		if (g_hash_table_contains(files, file))
			g_ptr_array_add(paths, tg_opensm_path(opensm, path));
	}
	return paths;
}
