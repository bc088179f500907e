// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard demo: finds the script and the plugin that belong to this binary, and runs them. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "tools/demo/rehearsal.h"
#include "tools/cmd/commands.h"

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
	g_autofree char *above = NULL, *moved = NULL;

	if (g_str_has_suffix(folder, "/tools/.libs"))
		*strrchr(folder, '/') = '\0';
	above = g_path_get_dirname(folder);
	if (g_str_has_suffix(folder, "/tools"))
		return g_build_filename(above, places.built, name, NULL);
	moved = g_build_filename(above, places.moved, name, NULL);
	return g_file_test(moved, G_FILE_TEST_EXISTS) ?
		       g_steal_pointer(&moved) :
		       g_build_filename(places.installed, name, NULL);
}

static int run(const char *program, bool keep, const char *dump)
{
	g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
	char *script = find(program, dump ? "trapguard-rehearsal" : "trapguard-demo",
			    (struct places){ "tools/demo", "libexec/trapguard", PKGLIBEXECDIR });
	char *plugin = find(program, PLUGIN, (struct places){ "plugin/.libs", "lib", LIBDIR });

	g_ptr_array_add(arguments, script);
	g_ptr_array_add(arguments, g_strdup(program));
	g_ptr_array_add(arguments, plugin);
	g_ptr_array_add(arguments, g_strdup(keep ? "--keep" : ""));
	if (dump)
		tg_rehearsal_prepare(dump, arguments);
	if (access(plugin, R_OK))
		return tg_fail("cannot read the plugin %s: %s", plugin, g_strerror(errno));
	g_ptr_array_add(arguments, NULL);
	execv(script, (char **)arguments->pdata);
	return tg_fail("cannot run %s: %s", script, g_strerror(errno));
}

int tg_cmd_demo(char **argv)
{
	gboolean keep = FALSE;
	g_autofree char *topology = NULL;
	const GOptionEntry options[] = {
		TG_FLAG("keep", 'k', &keep, "Keep the folder with the logs"),
		TG_VALUE("topology", 0, &topology, "The same as FILE", "FILE"),
		{ 0 },
	};
	const struct tg_usage usage = {
		.operands = "[FILE]",
		.summary = "Show OpenSM without and with the plugin, on a simulated fabric.\n"
			   "With FILE, the output of ibnetdiscover, rehearse a storm on a copy of\n"
			   "that fabric. No real adapter is touched.",
		.options = options,
		.groups = { &tg_rehearsal_options },
	};
	g_autoptr(GError) error = NULL;
	g_autofree char *program = NULL;
	const char *dump;

	dump = *tg_parse_args(&usage, argv);
	if (dump && topology)
		tg_usage_error("unexpected argument '%s'", dump);
	dump = dump ? dump : topology;
	if (!dump && tg_rehearsal_options_given())
		tg_usage_error("a rehearsal needs a FILE: the output of ibnetdiscover");
	program = g_file_read_link("/proc/self/exe", &error);
	return program ? run(program, keep, dump) : tg_fail("%s", error->message);
}
