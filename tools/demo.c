// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard demo: finds the script and the plugin that belong to this binary, and runs them. */
#include <errno.h>
#include <unistd.h>

#include "tools/command.h"

#define SCRIPT "trapguard-demo"
#define PLUGIN "libtrapguard.so"

/* Where a file is in a build tree, under a prefix that was moved or staged, and as configured. */
struct places {
	const char *built;
	const char *moved;
	const char *installed;
};

static char *find(const char *program, const char *name, struct places places)
{
	g_autofree char *folder = g_path_get_dirname(program);
	const char *way = places.moved;
	g_autofree char *near = NULL;
	g_autofree char *libtool_way = g_strconcat("../", places.built, NULL);

	if (g_str_has_suffix(folder, "/tools"))
		way = places.built;
	else if (g_str_has_suffix(folder, "/tools/.libs"))
		way = libtool_way;
	near = g_build_filename(folder, "..", way, name, NULL);
	if (way != places.moved || g_file_test(near, G_FILE_TEST_EXISTS))
		return g_canonicalize_filename(near, NULL);
	return g_build_filename(places.installed, name, NULL);
}

static int run(char *program, bool keep)
{
	g_autofree char *script = find(
		program, SCRIPT, (struct places){ "demo", "libexec/trapguard", PKGLIBEXECDIR });
	g_autofree char *plugin =
		find(program, PLUGIN, (struct places){ "plugin/.libs", "lib", LIBDIR });

	if (access(plugin, R_OK))
		return tg_fail("cannot read the plugin %s: %s", plugin, g_strerror(errno));
	execv(script, (char *[]){ script, program, plugin, keep ? "--keep" : NULL, NULL });
	return tg_fail("cannot run %s: %s", script, g_strerror(errno));
}

int tg_cmd_demo(int argc, char **argv)
{
	gboolean keep = FALSE;
	const GOptionEntry options[] = {
		{ "keep", 'k', 0, G_OPTION_ARG_NONE, &keep, "Keep the folder with the logs", NULL },
		G_OPTION_ENTRY_NULL,
	};
	const struct tg_usage usage = {
		.summary = "Show OpenSM without and with the plugin, on a simulated fabric.\n"
			   "No real adapter is touched.",
		.options = options,
	};
	g_autoptr(GError) error = NULL;
	g_autofree char *program = NULL;

	tg_parse_args(&usage, &argc, &argv);
	if (argc > 1)
		return tg_usage_error("unexpected argument '%s'", argv[1]);
	program = g_file_read_link("/proc/self/exe", &error);
	return program ? run(program, keep) : tg_fail("%s", error->message);
}
