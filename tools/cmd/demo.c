// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard demo: finds the script and the plugin that belong to this binary, and runs them. */
#include <errno.h>
#include <unistd.h>

#include "tools/demo/rehearsal.h"
#include "tools/cli/command.h"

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

static int run(const char *program, bool keep, const char *dump)
{
	g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
	char *script = find(program, dump ? "trapguard-rehearsal" : "trapguard-demo",
			    (struct places){ "tools/demo", "libexec/trapguard", PKGLIBEXECDIR });
	char *plugin = find(program, PLUGIN, (struct places){ "plugin/.libs", "lib", LIBDIR });
	int status;

	g_ptr_array_add(arguments, script);
	g_ptr_array_add(arguments, g_strdup(program));
	g_ptr_array_add(arguments, plugin);
	g_ptr_array_add(arguments, g_strdup(keep ? "--keep" : ""));
	status = dump ? tg_rehearsal_prepare(dump, arguments) : TG_EXIT_OK;
	if (status != TG_EXIT_OK)
		return status;
	if (access(plugin, R_OK))
		return tg_fail("cannot read the plugin %s: %s", plugin, g_strerror(errno));
	g_ptr_array_add(arguments, NULL);
	execv(script, (char **)arguments->pdata);
	return tg_fail("cannot run %s: %s", script, g_strerror(errno));
}

int tg_cmd_demo(int argc, char **argv)
{
	gboolean keep = FALSE;
	g_autofree char *topology = NULL;
	const GOptionEntry options[] = {
		{ "keep", 'k', 0, G_OPTION_ARG_NONE, &keep, "Keep the folder with the logs", NULL },
		{ "topology", 0, 0, G_OPTION_ARG_FILENAME, &topology, "The same as FILE", "FILE" },
		G_OPTION_ENTRY_NULL,
	};
	const struct tg_usage usage = {
		.operands = "[FILE]",
		.summary = "Show OpenSM without and with the plugin, on a simulated fabric.\n"
			   "With FILE, the output of ibnetdiscover, rehearse a storm on a copy of\n"
			   "that fabric. No real adapter is touched.",
		.options = options,
		.shared_options = tg_rehearsal_options,
	};
	g_autoptr(GError) error = NULL;
	g_autofree char *program = NULL;
	const char *dump;

	tg_parse_args(&usage, &argc, &argv);
	if (argc > (topology ? 1 : 2))
		return tg_usage_error("unexpected argument '%s'", argv[argc - 1]);
	dump = argc > 1 ? argv[1] : topology;
	if (!dump && tg_rehearsal_options_given())
		return tg_usage_error("a rehearsal needs a FILE: the output of ibnetdiscover");
	program = g_file_read_link("/proc/self/exe", &error);
	return program ? run(program, keep, dump) : tg_fail("%s", error->message);
}
