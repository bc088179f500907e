// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Finds the programs that a demo runs, and the plugin that belongs to this one. */
#include <errno.h>
#include <unistd.h>

#include "tools/demo/children.h"

/* Looks in this program's build tree, or else near it, since its prefix may have been moved. */
static char *find_ours(const char *built, const char *installed)
{
	g_autofree char *folder = g_path_get_dirname(g_getenv("TRAPGUARD"));
	g_auto(GStrv) build = g_regex_split_simple("/tools(/\\.libs)?$", folder, G_REGEX_RAW, 0);

	return g_build_filename(build[0], build[1] ? built : installed, NULL);
}

static void require(const char *program, const char *package)
{
	g_autofree char *path = g_find_program_in_path(program);

	if (!path)
		tg_die("%s not found: install %s", basename(program), package);
}

static void find_plugin(void)
{
	g_autofree char *near = find_ours("plugin/.libs/libtrapguard.so", "../lib/libtrapguard.so");
	const bool is_near = strstr(near, "/.libs/") || access(near, F_OK) == 0;
	const char *plugin = is_near ? near : LIBDIR "/libtrapguard.so";
	g_autofree char *folder = g_path_get_dirname(plugin);
	g_autofree char *path = g_strjoin(":", folder, g_getenv("LD_LIBRARY_PATH"), NULL);

	if (access(plugin, R_OK))
		tg_die("cannot read the plugin %s, of the package trapguard: %s", plugin,
		       g_strerror(errno));
	g_setenv("LD_LIBRARY_PATH", path, TRUE);
}

void tg_find_programs(const char *diagnostic)
{
	g_autofree char *path =
		g_strconcat(g_getenv("PATH") ?: "/usr/bin", ":/usr/sbin:/sbin", NULL);
	g_autofree char *self = realpath("/proc/self/exe", NULL), *ibsim_rmpp = NULL;

	if (!self)
		tg_die("cannot read /proc/self/exe: %s", g_strerror(errno));
	g_setenv("TRAPGUARD", self, TRUE);
	ibsim_rmpp = find_ours("sim/ibsim-rmpp", "ibsim-rmpp");
	g_setenv("IBSIM_RMPP", ibsim_rmpp, TRUE);
	find_plugin();
	g_setenv("PATH", path, TRUE);
	require(diagnostic, "infiniband-diags");
	require("opensm", "opensm");
	require("ibsim", "ibsim-utils");
	require(ibsim_rmpp, "ibsim-rmpp");
}
