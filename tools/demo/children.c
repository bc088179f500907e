// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/demo/children.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define POLL_INTERVAL (50 * TG_MSEC)
#define KILL_AFTER (10 * TG_SEC)
#define REPORT_EVERY_SECONDS 10
#define EXIT_BY_SIGNAL 128
#define RUNNING (-1)

tg_time tg_await_timeout = 120 * TG_SEC, tg_await_optional_timeout = 10 * TG_SEC;
void (*tg_between_polls)(void);

static const char *const names[TG_CHILDREN] = { "send", "query", "listen", "opensm", "ibsim" };
static struct child {
	GPid pid; /* 0 until it is started, and once it is stopped */
	int status; /* RUNNING until it has ended */
} children[TG_CHILDREN];
static int console;
static bool keep_scratch;

/* Children ignore Ctrl-C, because OpenSM cannot end cleanly once the simulator has. */
void tg_child_start(enum tg_child which, const struct tg_sim_port *at, const char *command)
{
	struct tg_text script =
		tg_text("trap '' INT; export SIM_HOST=n%u; exec \"$IBSIM_RMPP\" >%s.out 2>&1 %s",
			at->node->index, names[which], command);
	int *input = which == TG_CHILD_IBSIM ? &console : NULL;
	g_autoptr(GError) error = NULL;

	unlink(tg_text("%s.out", names[which]).str);
	children[which].status = RUNNING;
	if (!g_spawn_async_with_pipes(NULL, (char *[]){ "/bin/sh", "-c", script.str, NULL }, NULL,
				      G_SPAWN_DO_NOT_REAP_CHILD, NULL, NULL, &children[which].pid,
				      input, NULL, NULL, &error))
		tg_die("%s", error->message);
}

void tg_console(const char *command, const struct tg_sim_port *port, const char *operands)
{
	dprintf(console, "%s \"n%u\"[%u] %s\n", command, port->node->index, port->number, operands);
}

bool tg_child_runs(enum tg_child which)
{
	struct child *child = &children[which];

	return child->pid && child->status == RUNNING &&
	       !waitpid(child->pid, &child->status, WNOHANG);
}

void tg_child_stop(enum tg_child last)
{
	for (enum tg_child i = 0; i <= last; i++) {
		const tg_time deadline = tg_after(tg_monotonic_now(), KILL_AFTER);

		if (tg_child_runs(i))
			kill(children[i].pid, SIGTERM);
		for (; tg_child_runs(i); tg_sleep(POLL_INTERVAL))
			if (tg_monotonic_now() >= deadline)
				kill(children[i].pid, SIGKILL);
		children[i].pid = 0;
	}
}

void tg_child_run(enum tg_child which, const struct tg_sim_port *at, const char *command)
{
	const struct tg_text what = tg_text("%s to end", names[which]);

	tg_child_start(which, at, command);
	tg_await(what.str, !tg_child_runs(which));
	if (children[which].status)
		tg_die("%s failed", names[which]);
}

static void check_servers(const char *what)
{
	for (enum tg_child i = TG_CHILD_LISTEN; i < TG_CHILDREN; i++)
		if (children[i].pid && !tg_child_runs(i))
			tg_die("%s ended while waiting for %s: %s", names[i], what,
			       tg_grep_line(tg_text("%s.out", names[i]).str, "", true).str);
}

bool tg_poll_again(struct tg_poll *poll)
{
	const unsigned int seconds = tg_since(tg_monotonic_now(), poll->start) / TG_SEC;
	const tg_time waited = tg_since(tg_monotonic_now(), tg_later(poll->start, poll->restart));
	const char *what = poll->what ?: "OpenSM";

	if (!tg_output_is_wanted())
		exit(tg_output_finish() ?: EXIT_BY_SIGNAL + (tg_stop_signal() ?: SIGPIPE));
	check_servers(what);
	if (!poll->what && waited >= tg_await_optional_timeout)
		return false;
	if (seconds >= poll->reported + REPORT_EVERY_SECONDS) {
		poll->reported = seconds;
		tg_write(stderr, "  (still waiting for %s, after %u s)", what, seconds);
	}
	if (waited >= tg_await_timeout)
		tg_die("gave up waiting for %s", what);
	if (tg_between_polls)
		tg_between_polls();
	tg_sleep(POLL_INTERVAL);
	return true;
}

/* A child that is stopped while its wrapper script starts leaves that script's helpers to us. */
static void reap_orphans(void)
{
	const tg_time deadline = tg_after(tg_monotonic_now(), KILL_AFTER);

	while (waitpid(-1, NULL, WNOHANG) >= 0 && tg_monotonic_now() < deadline)
		tg_sleep(POLL_INTERVAL);
}

static void clean_up(int status, void *scratch)
{
	char *tail[] = { "/bin/sh", "-c", "tail -n 5 ./*.out ./*.log >&2 2>/dev/null", NULL };
	char *remove[] = { "/bin/rm", "-rf", scratch, NULL };

	if (status == EXIT_FAILURE && children[TG_CHILD_IBSIM].pid)
		g_spawn_sync(NULL, tail, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL);
	tg_child_stop(TG_CHILD_IBSIM);
	reap_orphans();
	if (keep_scratch)
		tg_print("The logs are in %s", (char *)scratch);
	else
		g_spawn_sync(NULL, remove, NULL, 0, NULL, NULL, NULL, NULL, NULL, NULL);
}

const char *tg_children_init(bool keep)
{
	g_autofree char *folder = g_build_filename(g_get_tmp_dir(), "trapguard-demo.XXXXXX", NULL);
	char *scratch = g_mkdtemp(folder) ? realpath(folder, NULL) : NULL;

	if (!scratch)
		tg_die("cannot make %s: %s", folder, g_strerror(errno));
	tg_catch_stop_signals();
	prctl(PR_SET_CHILD_SUBREAPER, 1);
	keep_scratch = keep;
	g_unsetenv("LD_PRELOAD");
	g_unsetenv("IBSIM_RMPP_UMAD2SIM");
	on_exit(clean_up, scratch);
	return scratch;
}
