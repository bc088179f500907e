// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/cli/options.h"

#include <inttypes.h>
#include <string.h>

gboolean tg_json_wanted;

/* GLib's own --help prints its ellipsis as a question mark outside UTF-8 locales. */
static G_GNUC_NORETURN void print_help(GOptionContext *context)
{
	g_autofree char *help = g_option_context_get_help(context, FALSE, NULL);
	g_auto(GStrv) parts = g_strsplit(g_strchomp(help), "\u2026", -1);
	g_autofree char *text = g_strjoinv("...", parts);

	exit(puts(text) < 0 || fflush(stdout) ? tg_fail("cannot write to standard output") : 0);
}

static GOptionGroup *add_group(GOptionContext *context, const char *title,
			       const GOptionEntry *options)
{
	GOptionGroup *group = g_option_group_new(title, title, "", NULL, NULL);

	if (options)
		g_option_group_add_entries(group, options);
	g_option_context_add_group(context, group);
	return group;
}

/* GLib leaves the "--" in place when an operand after it begins with a dash. */
static void drop_separator(char **operands)
{
	while (*operands && strcmp(*operands, "--") != 0)
		operands++;
	for (; *operands; operands++)
		operands[0] = operands[1];
}

static void check_operands(const struct tg_usage *usage, char **operands)
{
	g_auto(GStrv) wanted = g_strsplit(usage->operands ? usage->operands : "", " ", -1);
	const guint count = g_strv_length(operands), most = g_strv_length(wanted);

	if (count > most && !strstr(usage->operands ?: "", "..."))
		tg_usage_error("unexpected argument '%s'", operands[most]);
	if (count < most && *wanted[count] != '[')
		tg_usage_error("%s", usage->missing ? usage->missing :
						      tg_text("it takes %s", usage->operands).str);
}

char **tg_parse_args(const struct tg_usage *usage, char **argv)
{
	static gboolean help;
	static const GOptionEntry common[] = { TG_FLAG("help", 'h', &help, "Show this help"),
					       { 0 } };
	g_autoptr(GOptionContext) context = g_option_context_new(usage->operands);
	const bool open_ended = usage->operands && g_str_has_prefix(usage->operands, "COMMAND");
	g_autoptr(GError) error = NULL;
	int argc = (int)g_strv_length(argv);

	g_option_context_set_help_enabled(context, FALSE);
	g_option_context_set_strict_posix(context, open_ended);
	g_option_context_set_summary(context, usage->summary);
	/* Not as the main group, which GLib would list last. */
	g_option_group_add_entries(add_group(context, "Options:", usage->options), common);
	for (size_t i = 0; i < G_N_ELEMENTS(usage->groups) && usage->groups[i]; i++)
		add_group(context, usage->groups[i]->title, usage->groups[i]->options);
	if (!g_option_context_parse(context, &argc, &argv, &error))
		tg_usage_error("%s", error->message);
	if (help)
		print_help(context);
	argv[argc] = NULL;
	if (!open_ended) {
		drop_separator(argv + 1);
		check_operands(usage, argv + 1);
	}
	return argv + 1;
}

void tg_bad_value(const char *option, const char *value, const char *allowed)
{
	tg_usage_error("%s takes %s, not '%s'", option, allowed, value);
}

uint64_t tg_count_option(const char *option, const char *text, uint64_t least, uint64_t most,
			 uint64_t usual)
{
	const struct tg_text top = most < INT64_MAX ? tg_text("to %" PRIu64, most) : tg_text("up");

	if (text && !tg_parse_count(text, least, most, &usual))
		tg_bad_value(option, text,
			     tg_text("a whole number from %" PRIu64 " %s", least, top.str).str);
	return usual;
}

tg_time tg_time_option(const char *option, const char *text, tg_time least, tg_time most,
		       tg_time usual)
{
	char from[TG_DURATION_SIZE], to[TG_DURATION_SIZE];

	if (!text || (tg_parse_duration(text, &usual) && usual >= least && usual <= most))
		return usual;
	tg_format_duration(least, from);
	tg_bad_value(
		option, text,
		most == TG_NEVER ?
			tg_text("a time of %s or more, such as 30s or 5m", from).str :
			tg_text("a time from %s to %s", from, tg_format_duration(most, to)).str);
}

struct tg_port_spec tg_port_option(const char *text)
{
	struct tg_port_spec spec;
	const char *mistake = tg_port_spec_parse(&spec, text, strlen(text));

	if (mistake)
		tg_usage_error("'%s' is not a port: %s", text, mistake);
	return spec;
}

/* It is no mistake, as a node's own name may end in a slash and a number. */
struct tg_port_spec tg_numbered_port_option(const char *text, const char *source)
{
	const struct tg_port_spec spec = tg_port_option(text);

	if (*spec.cage)
		tg_note("'%s' matches no label, as %s does not tell a switch's model; give the port's number",
			text, source);
	return spec;
}

/* 0 for a list that is empty or has an unknown word. */
static uint64_t bits_of(const char *value, const char *const *names)
{
	g_auto(GStrv) words = g_strsplit_set(value, ", \t\r\n", -1);
	uint64_t bits = 0;

	for (char **word = words; *word; word++) {
		size_t i = 0;

		while (names[i] && g_ascii_strcasecmp(*word, names[i]) != 0)
			i++;
		if (names[i])
			bits |= UINT64_C(1) << i;
		else if (**word)
			return 0;
	}
	return bits;
}

uint64_t tg_names_option(const char *option, char **values, const char *const *names)
{
	g_autofree char *list = g_strjoinv(", ", (char **)names);
	uint64_t chosen = 0;

	for (; values && *values; values++) {
		if (!bits_of(*values, names))
			tg_bad_value(option, *values, tg_text("any of %s", list).str);
		chosen |= bits_of(*values, names);
	}
	return chosen;
}
