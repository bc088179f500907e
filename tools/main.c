// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard [GLOBAL OPTION...] COMMAND [ARGUMENT...] */
#include "build-config.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

#include "tools/client/client.h"
#include "tools/cli/command.h"

static int help(int argc, char **argv);

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "explain", tg_cmd_explain, "Examine both ends of a port's cable, and give a hint" },
	{ "disable", tg_cmd_disable, "Disable a link" },
	{ "release", tg_cmd_release, "Enable a disabled link again" },
	{ "mute", tg_cmd_mute, "Send no Reports about a port for a time" },
	{ "reload", tg_cmd_reload, "Reread the plugin's options from opensm.conf" },
	{ "status", tg_cmd_status, "Say whether any port needs attention" },
	{ "ports", tg_cmd_ports, "List the ports that have sent traps, worst first" },
	{ "top", tg_cmd_top, "Watch the worst ports, live" },
	{ "events", tg_cmd_events, "Print what the plugin has seen and done" },
	{ "subscribers", tg_cmd_subscribers, "List who gets the Reports" },
	{ "listen", tg_cmd_listen, "Subscribe to traps 129, 130 and 131, and print them" },
	{ "send", tg_cmd_send, "Raise one of these traps from the local node" },
	{ "check-config", tg_cmd_check_config, "Check an opensm.conf" },
	{ "doctor", tg_cmd_doctor, "Say why the plugin is not running" },
	{ "demo", tg_cmd_demo, "Show the plugin at work on a simulated fabric" },
	{ "help", help, "Show the options of a command" },
};

static gboolean want_help, want_version;

/* Those that come before the command's name. */
static const GOptionEntry global_options[] = {
	{ "socket", 0, 0, G_OPTION_ARG_FILENAME, &tg_client_socket,
	  "The plugin's socket, if not the usual one", "PATH" },
	{ "help", 'h', 0, G_OPTION_ARG_NONE, &want_help, "Show this help", NULL },
	{ "version", 'V', 0, G_OPTION_ARG_NONE, &want_version, "Show the version", NULL },
	G_OPTION_ENTRY_NULL,
};

static void print_option(const GOptionEntry *option)
{
	g_autofree char *form =
		option->short_name ?
			g_strdup_printf("-%c, --%s", option->short_name, option->long_name) :
			g_strdup_printf("--%s=%s", option->long_name, option->arg_description);

	printf("  %-16s%s\n", form, option->description);
}

static int overview(void)
{
	puts("Usage:\n  trapguard [OPTION...] COMMAND [ARGUMENT...]\n\nCommands:");
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
		printf("  %-16s%s\n", commands[i].name, commands[i].summary);
	puts("\nOptions:");
	for (const GOptionEntry *option = global_options; option->long_name; option++)
		print_option(option);
	puts("\nThe manual is trapguard(8).");
	return TG_EXIT_OK;
}

static int run(int argc, char **argv)
{
	for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
		if (strcmp(argv[0], commands[i].name) == 0) {
			g_autofree char *name = g_strconcat("trapguard ", argv[0], NULL);

			g_set_prgname(name);
			return commands[i].run(argc, argv);
		}
	}
	g_set_prgname("trapguard");
	return tg_usage_error("unknown command '%s'", argv[0]);
}

static int help(int argc, char **argv)
{
	const struct tg_usage usage = { .operands = "[COMMAND]",
					.summary = "Show the options of a command." };

	tg_parse_args(&usage, &argc, &argv);
	if (argc > 2)
		return tg_usage_error("unexpected argument '%s'", argv[2]);
	return argc == 1 ? overview() : run(2, (char *[]){ argv[1], "--help", NULL });
}

static int dispatch(int argc, char **argv)
{
	g_autoptr(GOptionContext) context = g_option_context_new(NULL);
	g_autoptr(GError) error = NULL;

	g_option_context_set_help_enabled(context, FALSE);
	g_option_context_set_strict_posix(context, TRUE);
	g_option_context_add_main_entries(context, global_options, NULL);
	if (!g_option_context_parse(context, &argc, &argv, &error))
		return tg_usage_error("%s", error->message);
	if (want_help)
		return overview();
	if (want_version) {
		puts(PACKAGE_STRING);
		return TG_EXIT_OK;
	}
	if (argc < 2)
		return tg_usage_error("a command is needed");
	return run(argc - 1, argv + 1);
}

int main(int argc, char **argv)
{
	int status;

	setlocale(LC_CTYPE, "");
	g_set_prgname("trapguard");
	status = dispatch(argc, argv);
	if ((fflush(stdout) != 0 || ferror(stdout)) && status == TG_EXIT_OK)
		return tg_fail("cannot write to standard output");
	return status;
}
