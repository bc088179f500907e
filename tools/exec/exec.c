// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/exec/exec.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>

#include "tools/cli/process.h"
#include "tools/exec/shell.h"

#define MOST_WAITING 4096
#define GRACE (2 * TG_SEC)
#define CHECK_MS 20

struct child {
	GPid pid; /* 0 once it has ended */
	tg_time deadline;
	bool killed;
};

static struct {
	char *command, *timeout, *every;
	gboolean text;
} given;

static tg_time timeout, every;
static GThread *thread;
static GAsyncQueue *waiting; /* of inputs, and last of the queue itself */
static atomic_uint dropped; /* since that was last said */

/* These belong to the thread, as does GLib's default main context. */
static tg_time give_up = TG_NEVER;
static bool failed;

static const GOptionEntry options[] = {
	TG_VALUE("exec", 'x', &given.command, "Run CMD for each, with its JSON on standard input",
		 "CMD"),
	TG_FLAG("exec-text", 0, &given.text, "Give CMD the line of text in place of JSON"),
	TG_VALUE("exec-every", 0, &given.every,
		 "Also run CMD at the start and this often, with no input", "TIME"),
	TG_VALUE("exec-timeout", 0, &given.timeout, "Kill CMD after this time (30s)", "TIME"),
	{ 0 },
};

const struct tg_option_group tg_exec_options = { "A command for each line:", options };

static bool is_out_of_grace(void)
{
	if (give_up == TG_NEVER && tg_stop_requested())
		give_up = tg_after(tg_monotonic_now(), GRACE);
	return tg_monotonic_now() >= give_up;
}

static gboolean kill_if_late(void *data)
{
	struct child *child = data;

	if (child->pid && (tg_monotonic_now() >= child->deadline || is_out_of_grace()))
		child->killed |= kill(-child->pid, SIGKILL) == 0;
	return G_SOURCE_CONTINUE;
}

static void report_exit(GPid pid G_GNUC_UNUSED, int status, void *data)
{
	struct child *child = data;
	char limit[TG_DURATION_SIZE];

	if (child->killed && is_out_of_grace())
		tg_note("--exec: the command was killed, in order to exit");
	else if (child->killed)
		tg_note("--exec: the command was killed after %s (see --exec-timeout)",
			tg_format_duration(timeout, limit));
	else if (WIFSIGNALED(status))
		tg_note("--exec: the command died of signal %d", WTERMSIG(status));
	else if (status)
		tg_note("--exec: the command failed with status %d", WEXITSTATUS(status));
	failed |= status != 0;
	child->pid = 0;
}

static void run(const char *input)
{
	struct child child = { .pid = tg_shell_start(given.command, input),
			       .deadline = tg_after(tg_monotonic_now(), timeout) };
	const guint timer = g_timeout_add(CHECK_MS, kill_if_late, &child);

	if (child.pid)
		g_child_watch_add(child.pid, report_exit, &child);
	else
		failed = true;
	while (child.pid)
		g_main_context_iteration(NULL, TRUE);
	g_source_remove(timer);
}

static void report_dropped(unsigned int count, const char *why)
{
	if (count)
		tg_note("--exec: not run for %u event%s: %s", count, count > 1 ? "s" : "", why);
	failed |= count > 0;
}

/* An empty one when the time for --exec-every has come. */
static void *next_input(void)
{
	static tg_time due;
	const tg_time now = tg_monotonic_now();
	void *input;

	if (!every)
		return g_async_queue_pop(waiting);
	input = now < due ? g_async_queue_timeout_pop(waiting, (due - now) / TG_USEC) :
		due	  ? g_async_queue_try_pop(waiting) :
			    NULL;
	if (!input)
		due = tg_after(tg_monotonic_now(), every);
	return input ?: g_strdup("");
}

static void *work(void *data G_GNUC_UNUSED)
{
	unsigned int left = 0;

	for (void *input; (input = next_input()) != waiting; g_free(input)) {
		if (is_out_of_grace()) {
			left++;
			continue;
		}
		run(input);
		report_dropped(
			atomic_exchange(&dropped, 0),
			"the command is too slow, and " G_STRINGIFY(MOST_WAITING) " were waiting");
	}
	report_dropped(left + dropped, "asked to exit");
	return NULL;
}

/* Signals are left to the main thread, whose waits they are to end. */
static void start_thread(void)
{
	g_autoptr(GError) error = NULL;
	sigset_t all, before;

	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	thread = g_thread_try_new("exec", work, NULL, &error);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	if (!thread)
		tg_die("%s", error->message);
}

bool tg_exec_start(void)
{
	if (!given.command && (given.text || given.timeout || given.every))
		tg_usage_error("--exec-text, --exec-every and --exec-timeout need --exec");
	if (!given.command)
		return false;
	if (!given.command[strspn(given.command, " \t\r\n")])
		tg_bad_value("--exec", given.command, "a shell command");
	timeout = tg_time_option("--exec-timeout", given.timeout, TG_USEC, TG_NEVER, 30 * TG_SEC);
	every = tg_time_option("--exec-every", given.every, TG_SEC, TG_NEVER, 0);
	signal(SIGCHLD, SIG_DFL); /* if it came ignored, there would be no status to wait for */
	waiting = g_async_queue_new();
	start_thread();
	return true;
}

void tg_exec_add(const char *text, const char *json, bool may_wait)
{
	if (!thread)
		return;
	while (may_wait && g_async_queue_length(waiting) >= MOST_WAITING)
		g_usleep(CHECK_MS * 1000UL);
	if (g_async_queue_length(waiting) < MOST_WAITING)
		g_async_queue_push(waiting, g_strconcat(given.text ? text : json, "\n", NULL));
	else
		dropped++;
}

bool tg_exec_finish(void)
{
	if (thread) {
		g_async_queue_push(waiting, waiting);
		g_thread_join(g_steal_pointer(&thread));
	}
	return !failed;
}
