/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What the subcommands of trapguard share: option parsing, messages and exit codes. */
#ifndef TOOLS_CLI_COMMAND_H
#define TOOLS_CLI_COMMAND_H

#include <glib.h>
#include <stdbool.h>

enum tg_exit {
	TG_EXIT_OK = 0,
	TG_EXIT_FAILURE = 1,
	TG_EXIT_USAGE = 2,
};

struct tg_usage {
	const char *operands; /* such as "FILE"; NULL if the command takes none */
	const char *summary;
	const GOptionEntry *options; /* may be NULL */
	const GOptionEntry *shared_options; /* those of a module, listed after; may be NULL */
};

/*
 * Takes the options out of argv, leaving argv[0] and the operands. Does not return after --help
 * (exit 0) or a mistake (exit 2).
 */
void tg_parse_args(const struct tg_usage *usage, int *argc, char ***argv);

/* A line on standard error, after the command's name. */
void tg_note(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same, returning TG_EXIT_FAILURE. */
int tg_fail(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* The same with a pointer to --help, returning TG_EXIT_USAGE. */
int tg_usage_error(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Makes usage errors give `status` in place of TG_EXIT_USAGE. */
void tg_set_usage_status(int status);

/* A usage error that shows an option's value, and what is allowed in its place. */
int tg_bad_value(const char *option, const char *value, const char *allowed);

/* One file each. argv[0] is the subcommand's name, and the result is the exit code. */
int tg_cmd_check_config(int argc, char **argv);
int tg_cmd_demo(int argc, char **argv);
int tg_cmd_doctor(int argc, char **argv);
int tg_cmd_events(int argc, char **argv);
int tg_cmd_explain(int argc, char **argv);
int tg_cmd_listen(int argc, char **argv);
int tg_cmd_disable(int argc, char **argv);
int tg_cmd_mute(int argc, char **argv);
int tg_cmd_release(int argc, char **argv);
int tg_cmd_reload(int argc, char **argv);
int tg_cmd_ports(int argc, char **argv);
int tg_cmd_send(int argc, char **argv);
int tg_cmd_status(int argc, char **argv);
int tg_cmd_subscribers(int argc, char **argv);
int tg_cmd_top(int argc, char **argv);

#endif
