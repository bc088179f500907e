// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard [OPTION...] COMMAND [ARGUMENT...] */
#include "build-config.h"

#include <locale.h>
#include <string.h>

#include "tools/cli/name-map.h"
#include "tools/client/connect.h"
#include "tools/cmd/commands.h"
#include "standalone/discovery.h"

#define ROW(name, function, summary) { name, tg_cmd_##function, summary },

static int help(char **argv);

static const struct command {
	const char *name;
	int (*run)(char **argv);
	const char *summary;
} commands[] = { TG_SUBCOMMANDS(ROW){ "help", help, "Show the options of a command" } };

static int run(char **argv)
{
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		if (strcmp(argv[0], commands[i].name) == 0) {
			g_set_prgname(tg_text("trapguard %s", argv[0]).str);
			return commands[i].run(argv);
		}
	}
	g_set_prgname("trapguard");
	tg_usage_error("unknown command '%s'", argv[0]);
}

static char *overview(void)
{
	GString *text = g_string_new("The manual is trapguard(8).\n\nCommands:");

	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		g_string_append_printf(text, "\n  %-16s%s", commands[i].name, commands[i].summary);
	return g_string_free(text, FALSE);
}

static int dispatch(char **argv)
{
	static gboolean version;
	static const GOptionEntry options[] = {
		TG_SOCKET_OPTION("The socket of the plugin or of watch, if not the usual one"),
		TG_MAP_OPTION,
		TG_FLAG("version", 'V', &version, "Show the version"),
		{ 0 },
	};
	g_autofree char *summary = overview();
	const struct tg_usage usage = { .operands = "COMMAND [ARGUMENT...]",
					.summary = summary,
					.options = options };

	g_set_prgname("trapguard");
	argv = tg_parse_args(&usage, argv);
	if (version) {
		tg_print(PACKAGE_STRING);
		return EXIT_SUCCESS;
	}
	if (!*argv)
		tg_usage_error("a command is needed");
	return run(argv);
}

static int help(char **argv)
{
	static const struct tg_usage usage = { .operands = "[COMMAND]",
					       .summary = "Show the options of a command." };
	char *command = *tg_parse_args(&usage, argv);

	return (command ? run : dispatch)((char *[]){ command ? command : "", "--help", NULL });
}

int main(int argc, char **argv)
{
	int status;

	if (argc == 2 && !strcmp(argv[1], TG_DISCOVER_COMMAND))
		return tg_discover_main();
	setlocale(LC_CTYPE, "");
	status = dispatch(argv);
	if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_SUCCESS)
		return tg_fail("cannot write to standard output");
	return status;
}
