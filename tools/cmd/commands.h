/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The subcommands, a file each. argv[0] is the subcommand's name; the result is the exit code. */
#ifndef TOOLS_CMD_COMMANDS_H
#define TOOLS_CMD_COMMANDS_H

#include "tools/cli/options.h"

int tg_cmd_check_config(char **argv);
int tg_cmd_demo(char **argv);
int tg_cmd_disable(char **argv);
int tg_cmd_doctor(char **argv);
int tg_cmd_drain(char **argv);
int tg_cmd_events(char **argv);
int tg_cmd_explain(char **argv);
int tg_cmd_listen(char **argv);
int tg_cmd_mute(char **argv);
int tg_cmd_ports(char **argv);
int tg_cmd_release(char **argv);
int tg_cmd_reload(char **argv);
int tg_cmd_report(char **argv);
int tg_cmd_send(char **argv);
int tg_cmd_status(char **argv);
int tg_cmd_subscribers(char **argv);
int tg_cmd_top(char **argv);

#endif
