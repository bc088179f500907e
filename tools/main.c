// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* trapguard [OPTION...] COMMAND [ARGUMENT...] */
#include "build-config.h"

#include <locale.h>
#include <string.h>

#include "tools/cli/name-map.h"
#include "tools/client/connect.h"
#include "tools/cmd/commands.h"

static int help(char **argv);

static const struct command {
	const char *name;
	int (*run)(char **argv);
	const char *summary;
} commands[] = {
	{ "explain", tg_cmd_explain, "Examine both ends of a port's cable, and give a hint" },
	{ "disable", tg_cmd_disable, "Disable a link" },
	{ "drain", tg_cmd_drain, "Take the routes off a link or a switch, and leave it up" },
	{ "release", tg_cmd_release, "Put a disabled or drained link back in use" },
	{ "mute", tg_cmd_mute, "Send no Reports about a cable for a time" },
	{ "reload", tg_cmd_reload, "Reread the plugin's options from opensm.conf" },
	{ "status", tg_cmd_status, "Say whether any cable needs attention" },
	{ "ports", tg_cmd_ports, "List the ports with traps or other trouble, worst first" },
	{ "top", tg_cmd_top, "Watch the worst ports, live" },
	{ "events", tg_cmd_events, "Print what the plugin has seen and done" },
	{ "report", tg_cmd_report, "Rank the cables by their history" },
	{ "subscribers", tg_cmd_subscribers, "List who gets the Reports" },
	{ "listen", tg_cmd_listen, "Subscribe to link error traps, and print them" },
	{ "send", tg_cmd_send, "Raise one of these traps from the local node" },
	{ "check-config", tg_cmd_check_config, "Check an opensm.conf" },
	{ "doctor", tg_cmd_doctor, "Say why the plugin is not running" },
	{ "demo", tg_cmd_demo, "Show the plugin at work on a simulated fabric" },
	{ "help", help, "Show the options of a command" },
};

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
		TG_SOCKET_OPTION("The plugin's socket, if not the usual one"),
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

int main(int argc G_GNUC_UNUSED, char **argv)
{
	int status;

	setlocale(LC_CTYPE, "");
	status = dispatch(argv);
	if ((fflush(stdout) != 0 || ferror(stdout)) && status == EXIT_SUCCESS)
		return tg_fail("cannot write to standard output");
	return status;
}
