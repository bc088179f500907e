// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/command.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int usage_status = TG_EXIT_USAGE;

void tg_set_usage_status(int status)
{
	usage_status = status;
}

static G_GNUC_PRINTF(1, 0) void say(const char *format, va_list args)
{
	g_autofree char *text = g_strdup_vprintf(format, args);

	fprintf(stderr, "%s: %s\n", g_get_prgname(), text);
}

void tg_note(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
}

int tg_fail(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
	return TG_EXIT_FAILURE;
}

int tg_usage_error(const char *format, ...)
{
	va_list args;

	va_start(args, format);
	say(format, args);
	va_end(args);
	fprintf(stderr, "Try '%s --help'.\n", g_get_prgname());
	return usage_status;
}

int tg_bad_value(const char *option, const char *value, const char *allowed)
{
	return tg_usage_error("%s takes %s, not '%s'", option, allowed, value);
}

/* GLib's own --help prints its ellipsis as a question mark outside UTF-8 locales. */
static void print_help(GOptionContext *context)
{
	g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
	g_autoptr(GString) text = g_string_new(help);

	g_string_replace(text, "\u2026", "...", 0);
	puts(g_strchomp(text->str));
}

/* GLib leaves the "--" in place when an operand after it begins with a dash. */
static void drop_separator(int *argc, char **argv)
{
	for (int i = 1; i < *argc; i++) {
		if (strcmp(argv[i], "--") == 0) {
			memmove(argv + i, argv + i + 1, (*argc - i) * sizeof(*argv));
			(*argc)--;
			return;
		}
	}
}

void tg_parse_args(const struct tg_usage *usage, int *argc, char ***argv)
{
	g_autoptr(GOptionContext) context = g_option_context_new(usage->operands);
	g_autoptr(GError) error = NULL;
	gboolean help = FALSE;
	const GOptionEntry common[] = {
		{ "help", 'h', 0, G_OPTION_ARG_NONE, &help, "Show this help", NULL },
		G_OPTION_ENTRY_NULL,
	};

	g_option_context_set_help_enabled(context, FALSE);
	g_option_context_set_summary(context, usage->summary);
	if (usage->options)
		g_option_context_add_main_entries(context, usage->options, NULL);
	if (usage->shared_options)
		g_option_context_add_main_entries(context, usage->shared_options, NULL);
	g_option_context_add_main_entries(context, common, NULL);

	if (!g_option_context_parse(context, argc, argv, &error))
		exit(tg_usage_error("%s", error->message));
	if (help) {
		print_help(context);
		exit(TG_EXIT_OK);
	}
	drop_separator(argc, *argv);
	if (!usage->operands && *argc > 1)
		exit(tg_usage_error("unexpected argument '%s'", (*argv)[1]));
}
