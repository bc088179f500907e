// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* Reads commands on stdin, and passes to ibsim those that are not ours. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "sim/strict/commands.h"
#include "sim/strict/ibsim.h"
#include "sim/strict/relay.h"

/* ibsim would take a longer line for two. */
#define MAX_LINE 126
#define MAX_NUMBER 86400000

#define OPERANDS                                                                     \
	"^\\s*\\S+\\s*(?:\"(?<node>[^\"]+)\"(?:\\[(?<port>\\d{1,3})\\])?)?\\s*"      \
	"(?:\"(?<peer>[^\"]+)\"\\[(?<peer_port>\\d{1,3})\\])?\\s*"                   \
	"(?<number>0x[0-9a-f]+|\\d+)?\\s*(?<on_off>on|off)?\\s*(?<quiet>quiet)?\\s*" \
	"(?<rest>.*)"

static const struct {
	const char *group;
	enum tg_operand operand;
} groups[] = {
	{ "node", TG_NODE },	 { "port", TG_PORT },	  { "peer", TG_PEER },
	{ "number", TG_NUMBER }, { "on_off", TG_ON_OFF }, { "quiet", TG_QUIET },
	{ "rest", TG_REST },
};

/* The text of a group, which is empty if the line lacks it. */
static char *fetch(const GMatchInfo *match, const char *group)
{
	return g_match_info_fetch_named(match, group) ?: g_strdup("");
}

static unsigned int operands_given(const GMatchInfo *match)
{
	unsigned int given = 0;

	for (size_t i = 0; i < G_N_ELEMENTS(groups); i++) {
		g_autofree char *text = fetch(match, groups[i].group);

		given |= *text ? groups[i].operand : 0;
	}
	return given;
}

static const char *read_port(const GMatchInfo *match, const char *node_group,
			     const char *port_group, struct tg_sim_node **node,
			     struct tg_sim_port **port)
{
	g_autofree char *name = fetch(match, node_group);
	g_autofree char *number = fetch(match, port_group);

	if (!*name)
		return NULL;
	if (!(*node = tg_node_find(name)))
		return "there is no such node";
	if (*number && !(*port = tg_node_port(*node, strtoul(number, NULL, 10))))
		return "there is no such port";
	return NULL;
}

static const char *read_operands(const GMatchInfo *match, uint64_t most,
				 struct tg_operands *operands)
{
	g_autofree char *digits = fetch(match, "number");
	g_autofree char *on_off = fetch(match, "on_off");
	const guint64 number =
		g_ascii_strtoull(digits, NULL, g_ascii_strncasecmp(digits, "0x", 2) ? 10 : 16);
	struct tg_sim_node *other;

	if (number > most)
		return "the number is above " G_STRINGIFY(MAX_NUMBER);
	operands->number = number;
	operands->on = !g_ascii_strcasecmp(on_off, "on");
	operands->quiet = operands_given(match) & TG_QUIET;
	return read_port(match, "node", "port", &operands->node, &operands->port) ?:
		       read_port(match, "peer", "peer_port", &other, &operands->peer);
}

static void run_ours(const struct tg_console_command *command, const char *line)
{
	g_autoptr(GRegex) regex = g_regex_new(OPERANDS, G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	struct tg_operands operands = { .line = line, .now = g_get_monotonic_time() };
	const char *failure;

	g_regex_match(regex, line, 0, &match);
	if ((operands_given(match) & ~command->optional) != command->required)
		printf("# error: usage: %s %s\n", command->name, command->usage);
	else if (
		(failure =
			 read_operands(match, command->optional & TG_WIDE ? UINT64_MAX : MAX_NUMBER, &operands) ?:
				 command->run(&operands)))
		printf("# error: %s: %s\n", command->name, failure);
}

static void run(char *line)
{
	g_autofree char *name = g_strndup(line, strcspn(g_strstrip(line), " \t"));
	const struct tg_console_command *command = tg_console_command(name);

	if (command)
		run_ours(command, line);
	else if (*line == '#') /* echoed as by ibsim, for a script to wait for */
		puts(line);
	else if (*line == '!')
		puts("# error: send the file's lines to the console instead");
	else
		fputs(tg_ibsim_console("%s", line), stdout);
}

static void prompt(void)
{
	fputs("sim> ", stdout);
	fflush(stdout);
}

static void take(char byte)
{
	static char line[MAX_LINE + 1];
	static size_t length;

	if (byte != '\n') {
		line[MIN(length, MAX_LINE)] = byte;
		length++;
		return;
	}
	line[MIN(length, MAX_LINE)] = '\0';
	if (length > MAX_LINE)
		printf("# error: the line is longer than %d bytes\n", MAX_LINE);
	else
		run(line);
	length = 0;
	tg_relay_traps();
	prompt();
}

bool tg_console_read(void)
{
	char text[4096];
	const ssize_t size = read(STDIN_FILENO, text, sizeof(text));

	for (ssize_t i = 0; i < size; i++)
		take(text[i]);
	return size > 0;
}
