// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/message.h"

int tg_usage_status = 2;
int tg_failure_status = EXIT_FAILURE;

void tg_note(const char *format, ...)
{
	g_autofree char *text = NULL;
	g_auto(GStrv) lines = NULL;
	va_list arguments;

	va_start(arguments, format);
	text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	lines = g_strsplit(text, "\n", -1);
	for (char **line = lines; *line; line++)
		tg_write(stderr, "%s%s %s", line == lines ? g_get_prgname() : "",
			 line == lines ? ":" : " ", *line);
}

void tg_exit_with_usage(void)
{
	tg_write(stderr, "Try '%s --help'.", g_get_prgname());
	exit(tg_usage_status);
}

bool tg_set_error(GError **error, const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	g_propagate_error(error,
			  g_error_new_valist(G_FILE_ERROR, G_FILE_ERROR_FAILED, format, arguments));
	va_end(arguments);
	return false;
}
