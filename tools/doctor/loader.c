// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/doctor/loader.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <link.h>
#include <string.h>

#define LOADER_CACHE "/etc/ld.so.cache"
#define VERSION_PREFIX "OpenSM "
#define LONGEST_VERSION 80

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
	g_autoptr(GBytes) file = map_file(path);
	const char *at, *end;
	size_t size;

	if (!file)
		return NULL;
	at = g_bytes_get_data(file, &size);
	end = at + size;
	while ((at = memmem(at, end - at, VERSION_PREFIX, strlen(VERSION_PREFIX)))) {
		const char *start = at;

		at += strlen(VERSION_PREFIX);
		if (memchr(at, '\0', MIN(end - at, LONGEST_VERSION)) && g_ascii_isdigit(*at))
			return g_strdup(start);
	}
	return NULL;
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
		g_autoptr(GString) folder = g_string_new(*each);
		g_autofree char *relative = NULL, *path = NULL;

		g_string_replace(folder, "${ORIGIN}", origin, 0);
		g_string_replace(folder, "$ORIGIN", origin, 0);
		relative = g_build_filename(folder->str, name, NULL);
		path = tg_opensm_path(opensm, relative);
		if (g_file_test(path, G_FILE_TEST_EXISTS))
			return g_steal_pointer(&path);
	}
	return NULL;
}

/* Every format of the cache holds the whole paths, as C strings. */
static char *in_cache(const char *name)
{
	g_autoptr(GBytes) file = map_file(LOADER_CACHE);
	g_autofree char *suffix = g_strconcat("/", name, NULL);
	const char *at, *end, *nul;
	size_t size;

	if (!file)
		return NULL;
	at = g_bytes_get_data(file, &size);
	for (end = at + size; (nul = memchr(at, '\0', end - at)); at = nul + 1)
		if (*at == '/' && g_str_has_suffix(at, suffix) &&
		    g_file_test(at, G_FILE_TEST_EXISTS))
			return g_strdup(at);
	return NULL;
}

/* Takes `folder` out of `folders`, if it is there. */
static bool strike_off(char **folders, const char *folder)
{
	g_autofree char *wanted = g_canonicalize_filename(folder, NULL);
	bool found = false;

	for (char **each = folders; *each; each++) {
		g_autofree char *path = g_canonicalize_filename(*each, NULL);

		if (strcmp(path, wanted) == 0) {
			g_free(*each);
			*each = g_strdup("/dev/null");
			found = true;
		}
	}
	return found;
}

/* The loader tells only our whole search path, which begins with our own LD_LIBRARY_PATH. */
static char *default_folders(void)
{
	const char *variable = g_getenv("LD_LIBRARY_PATH");
	g_auto(GStrv) ours = g_strsplit_set(variable ? variable : "", ":;", -1);
	void *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
	GString *list = g_string_new(NULL);
	Dl_serinfo size;

	if (libc && dlinfo(libc, RTLD_DI_SERINFOSIZE, &size) == 0) {
		g_autofree Dl_serinfo *info = g_malloc0(MAX(size.dls_size, sizeof(size)));
		const Dl_serpath *paths = info->dls_serpath;

		*info = size;
		dlinfo(libc, RTLD_DI_SERINFO, info);
		for (unsigned int i = 0; i < info->dls_cnt; i++)
			if (paths[i].dls_name && !strike_off(ours, paths[i].dls_name))
				g_string_append_printf(list, "%s%s", list->len ? ":" : "",
						       paths[i].dls_name);
	}
	if (libc)
		dlclose(libc);
	return g_string_free(list, FALSE);
}

/* In the order of ld.so(8). */
char *tg_loader_find(const struct tg_opensm *opensm, const char *name)
{
	g_autofree char *runpath = dynamic_string(opensm->program, DT_RUNPATH);
	g_autofree char *rpath = runpath ? NULL : dynamic_string(opensm->program, DT_RPATH);
	g_autofree char *defaults = default_folders();
	char *found = in_folders(opensm, rpath, name);

	if (!found)
		found = in_folders(opensm, g_environ_getenv(opensm->environment, "LD_LIBRARY_PATH"),
				   name);
	if (!found)
		found = in_folders(opensm, runpath, name);
	if (!found)
		found = in_cache(name);
	return found ? found : in_folders(opensm, defaults, name);
}
