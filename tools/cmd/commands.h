/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The subcommands. argv[0] is the subcommand's name; the result is the exit code. */
#ifndef TOOLS_CMD_COMMANDS_H
#define TOOLS_CMD_COMMANDS_H

#include "tools/cli/options.h"

/* clang-format off */
#define TG_SUBCOMMANDS(ROW) \
	ROW("scan", scan, "Find the bad cables of any fabric, with no plugin") \
	ROW("watch", watch, "Watch every cable from this node, beside any SM") \
	ROW("explain", explain, "Examine both ends of a port's cable, and give a hint") \
	ROW("path", path, "Say whether the cables between some hosts are sound, or were") \
	ROW("disable", disable, "Disable a link") \
	ROW("drain", drain, "Take the routes off a link or a switch, and leave it up") \
	ROW("release", release, "Put a disabled or drained link back in use") \
	ROW("accept", accept, "Expect a cable to be as it is: gone, moved or slower") \
	ROW("mute", mute, "Send no Reports about a cable for a time") \
	ROW("reload", reload, "Reread the options and the plan") \
	ROW("status", status, "Say whether any cable needs attention") \
	ROW("ports", ports, "List what is wrong with which cable, worst first") \
	ROW("top", top, "Watch the worst ports, live") \
	ROW("events", events, "Print what has been seen and done") \
	ROW("report", report, "Rank the cables by their history") \
	ROW("subscribers", subscribers, "List who gets the Reports") \
	ROW("listen", listen, "Subscribe to link error traps, and print them") \
	ROW("send", send, "Raise one of these traps from the local node") \
	ROW("check-config", check_config, "Check an opensm.conf") \
	ROW("doctor", doctor, "Say why the plugin or watch is not running") \
	ROW("demo", demo, "Show the plugin at work on a simulated fabric")
/* clang-format on */

#define TG_DECLARE_SUBCOMMAND(name, function, summary) int tg_cmd_##function(char **argv);
TG_SUBCOMMANDS(TG_DECLARE_SUBCOMMAND)

#endif
