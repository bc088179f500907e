// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/doctor/loader.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

#define VERSION "OpenSM \\d[^\\x00]{0,78}(?=\\x00)"

/* NULL unless it is a readable regular file with something in it. */
static GBytes *map_file(const char *path)
{
	g_autoptr(GMappedFile) file = NULL;

	if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR))
		file = g_mapped_file_new(path, FALSE, NULL);
	return file && g_mapped_file_get_length(file) ? g_mapped_file_get_bytes(file) : NULL;
}

char *tg_built_for(const char *path)
{
	g_autoptr(GRegex) regex = g_regex_new(VERSION, G_REGEX_RAW, 0, NULL);
	g_autoptr(GBytes) file = map_file(path);
	g_autoptr(GMatchInfo) match = NULL;

	if (file && g_regex_match_full(regex, g_bytes_get_data(file, NULL),
				       (gssize)g_bytes_get_size(file), 0, 0, &match, NULL))
		return g_match_info_fetch(match, 0);
	return NULL;
}

bool tg_same_file(const char *one, const char *other)
{
	g_autofree char *first = realpath(one, NULL), *second = realpath(other, NULL);

	return strcmp(one, other) == 0 || (first && g_strcmp0(first, second) == 0);
}

static bool read_at(GBytes *file, size_t offset, void *into, size_t length)
{
	size_t size;
	const char *data = g_bytes_get_data(file, &size);

	if (offset > size || length > size - offset)
		return false;
	memcpy(into, data + offset, length);
	return true;
}

static char *string_at(GBytes *file, size_t offset)
{
	size_t size;
	const char *data = g_bytes_get_data(file, &size);

	return offset < size ? g_strndup(data + offset, strnlen(data + offset, size - offset)) :
			       NULL;
}

static bool read_section(GBytes *file, size_t index, ElfW(Shdr) * section)
{
	ElfW(Ehdr) header;

	return read_at(file, 0, &header, sizeof(header)) &&
	       memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && index < header.e_shnum &&
	       read_at(file, header.e_shoff + index * sizeof(*section), section, sizeof(*section));
}

/* A program's DT_RPATH or DT_RUNPATH, or NULL. */
static char *dynamic_string(const char *program, int tag)
{
	g_autoptr(GBytes) file = map_file(program);
	ElfW(Shdr) section, strings;
	ElfW(Dyn) entry;

	for (size_t i = 0; file && read_section(file, i, &section); i++) {
		if (section.sh_type != SHT_DYNAMIC ||
		    !read_section(file, section.sh_link, &strings))
			continue;
		for (size_t at = section.sh_offset;
		     read_at(file, at, &entry, sizeof(entry)) && entry.d_tag; at += sizeof(entry))
			if (entry.d_tag == tag)
				return string_at(file, strings.sh_offset + entry.d_un.d_val);
	}
	return NULL;
}

static char *in_folders(const struct tg_opensm *opensm, const char *list, const char *name)
{
	g_autofree char *origin = g_path_get_dirname(opensm->program ? opensm->program : "");
	g_auto(GStrv) folders = g_strsplit_set(list ? list : "", ":;", -1);

	for (char **each = folders; *each; each++) {
		g_auto(GStrv) parts =
			g_regex_split_simple("\\$ORIGIN|\\${ORIGIN}", *each, G_REGEX_RAW, 0);
		g_autofree char *folder = g_strjoinv(origin, parts);
		g_autofree char *relative = g_build_filename(folder, name, NULL);
		g_autofree char *path = tg_opensm_path(opensm, relative);

		if (g_file_test(path, G_FILE_TEST_EXISTS))
			return g_steal_pointer(&path);
	}
	return NULL;
}

/* Each line of `ldconfig -p` ends with " => " and a path. */
static char *in_cache(const char *name)
{
	g_autofree char *suffix = g_strconcat("/", name, NULL), *listing = NULL;
	g_auto(GStrv) lines = NULL;

	if (!g_spawn_command_line_sync("/sbin/ldconfig -p", &listing, NULL, NULL, NULL))
		return NULL;
	lines = g_strsplit(listing, "\n", -1);
	for (char **line = lines; *line; line++)
		if (g_str_has_suffix(*line, suffix) &&
		    g_file_test(strchr(*line, '/'), G_FILE_TEST_EXISTS))
			return g_strdup(strchr(*line, '/'));
	return NULL;
}

static bool is_on_our_own_path(const char *folder)
{
	const char *variable = g_getenv("LD_LIBRARY_PATH");
	g_auto(GStrv) ours = g_strsplit_set(variable ? variable : "", ":;", -1);

	for (char **each = ours; *each; each++)
		if (tg_same_file(**each ? *each : ".", folder))
			return true;
	return false;
}

/* These need no ldconfig. The loader lists them only together with our own LD_LIBRARY_PATH. */
static char *in_default_folders(const struct tg_opensm *opensm, const char *name)
{
	void *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
	g_autofree Dl_serinfo *info = NULL;
	char *found = NULL;
	Dl_serinfo size;

	if (!libc || dlinfo(libc, RTLD_DI_SERINFOSIZE, &size) != 0)
		return NULL;
	info = g_malloc0(MAX(size.dls_size, sizeof(size)));
	*info = size;
	dlinfo(libc, RTLD_DI_SERINFO, info);
	for (const Dl_serpath *path = info->dls_serpath;
	     !found && path < info->dls_serpath + info->dls_cnt; path++)
		if (path->dls_name && !is_on_our_own_path(path->dls_name))
			found = in_folders(opensm, path->dls_name, name);
	return found;
}

/* In the order of ld.so(8). */
char *tg_loader_find(const struct tg_opensm *opensm, const char *name)
{
	g_autofree char *runpath = dynamic_string(opensm->program, DT_RUNPATH);
	g_autofree char *rpath = runpath ? NULL : dynamic_string(opensm->program, DT_RPATH);
	const char *variable = g_environ_getenv(opensm->environment, "LD_LIBRARY_PATH");
	char *found = in_folders(opensm, rpath, name);

	found = found ? found : in_folders(opensm, variable, name);
	found = found ? found : in_folders(opensm, runpath, name);
	found = found ? found : in_cache(name);
	return found ? found : in_default_folders(opensm, name);
}
