/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* A demo's child processes, their logs and their folder. Any exit, by a signal too, cleans up. */
#ifndef TOOLS_DEMO_CHILDREN_H
#define TOOLS_DEMO_CHILDREN_H

#include "tools/cli/message.h"
#include "tools/cli/process.h"
#include "tools/demo/fabric.h"

#define TG_TRAPGUARD "\"$TRAPGUARD\" "

/* Each needs those after it, and writes to NAME.out in the working folder. */
enum tg_child {
	TG_CHILD_SEND,
	TG_CHILD_QUERY,
	TG_CHILD_LISTEN,
	TG_CHILD_OPENSM,
	TG_CHILD_IBSIM,
	TG_CHILDREN
};

/* Sets the search paths, and $TRAPGUARD, or exits. `diagnostic` is from infiniband-diags. */
void tg_find_programs(const char *diagnostic);

/* Returns the scratch folder. With `keep`, it stays. A failure shows the end of each log. */
const char *tg_children_init(bool keep);

/* Runs a shell command line under ibsim-rmpp, at a port. The second waits for it to succeed. */
void tg_child_start(enum tg_child which, const struct tg_sim_port *at, const char *command);
void tg_child_run(enum tg_child which, const struct tg_sim_port *at, const char *command);
bool tg_child_runs(enum tg_child which);
void tg_child_stop(enum tg_child last); /* and first those that come before it */

/* Sends the simulator a command about a port. It answers in console.out. */
void tg_console(const char *command, const struct tg_sim_port *port, const char *operands);

/* The lines of a log that match a regular expression; how many; and the first, or the last. */
GPtrArray *tg_grep(const char *path, const char *pattern);
unsigned int tg_grep_count(const char *path, const char *pattern);
struct tg_text tg_grep_line(const char *path, const char *pattern, bool last);

extern tg_time tg_await_timeout, tg_await_optional_timeout;
extern void (*tg_between_polls)(void);

struct tg_poll {
	const char *what; /* NULL if the condition is optional */
	tg_time start, restart; /* the time-out counts from the later */
	unsigned int reported; /* the seconds in the last message */
};

bool tg_poll_again(struct tg_poll *poll);

/* Polls for a condition. A time-out ends the demo, unless the condition is optional. */
#define tg_await(what, condition)                                         \
	for (struct tg_poll poll = { what, .start = tg_monotonic_now() }; \
	     !(condition) && tg_poll_again(&poll);)                       \
	continue
#define tg_await_optional(condition) tg_await(NULL, condition)

#endif
