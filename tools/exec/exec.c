// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/exec/exec.h"

#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/wait.h>

#include "config/value.h"
#include "tools/cli/command.h"
#include "tools/cli/helper-thread.h"
#include "tools/cli/process.h"
#include "tools/exec/shell.h"

#define MOST_WAITING 4096
#define DEFAULT_TIMEOUT (30 * TG_SEC)
#define GRACE (2 * TG_SEC)
#define LONGEST_NAP 20000 /* microseconds */

struct tg_exec {
	const char *command;
	enum tg_format format;
	tg_time timeout;
	GAsyncQueue *waiting; /* of inputs, and last of `exec` itself */
	GThread *thread;
	atomic_uint dropped; /* since that was last said */

	/* The thread's own. */
	tg_time give_up;
	bool failed;
};

static bool is_out_of_grace(struct tg_exec *exec)
{
	if (exec->give_up == TG_NEVER && tg_stop_requested())
		exec->give_up = tg_after(tg_monotonic_now(), GRACE);
	return tg_monotonic_now() >= exec->give_up;
}

static bool judge(int status)
{
	if (WIFSIGNALED(status))
		tg_note("--exec: the command died of signal %d", WTERMSIG(status));
	else if (WEXITSTATUS(status))
		tg_note("--exec: the command failed with status %d", WEXITSTATUS(status));
	return status == 0;
}

static bool await(struct tg_exec *exec, pid_t pid)
{
	const tg_time deadline = tg_after(tg_monotonic_now(), exec->timeout);
	char limit[TG_DURATION_SIZE];
	int status = 0;

	for (gulong nap = 500; tg_monotonic_now() < deadline && !is_out_of_grace(exec);
	     nap = MIN(2 * nap, LONGEST_NAP)) {
		g_usleep(nap);
		if (waitpid(pid, &status, WNOHANG) != 0)
			return judge(status);
	}
	kill(-pid, SIGKILL);
	waitpid(pid, NULL, 0);
	if (is_out_of_grace(exec))
		tg_note("--exec: the command was killed, in order to exit");
	else
		tg_note("--exec: the command was killed after %s (see --exec-timeout)",
			tg_format_duration(exec->timeout, limit));
	return false;
}

static void own_up(struct tg_exec *exec, unsigned int count, const char *why)
{
	if (count)
		tg_note("--exec: not run for %u event%s: %s", count, count > 1 ? "s" : "", why);
	exec->failed |= count > 0;
}

static void *work(void *data)
{
	struct tg_exec *exec = data;
	unsigned int left = 0;

	for (void *input; (input = g_async_queue_pop(exec->waiting)) != exec; g_free(input)) {
		pid_t pid;

		if (is_out_of_grace(exec)) {
			left++;
			continue;
		}
		pid = tg_shell_start(exec->command, input);
		exec->failed |= !pid || !await(exec, pid);
		own_up(exec, atomic_exchange(&exec->dropped, 0),
		       "the command is too slow, and " G_STRINGIFY(MOST_WAITING) " were waiting");
	}
	own_up(exec, left + exec->dropped, "asked to exit");
	return NULL;
}

int tg_exec_new(const struct tg_exec_given *given, struct tg_exec **exec)
{
	tg_time timeout = DEFAULT_TIMEOUT;
	struct tg_exec *made;

	*exec = NULL;
	if (!given->command && (given->text || given->timeout))
		return tg_usage_error("--exec-text and --exec-timeout need --exec");
	if (!given->command)
		return TG_EXIT_OK;
	if (!given->command[strspn(given->command, " \t\r\n")])
		return tg_bad_value("--exec", given->command, "a shell command");
	if (given->timeout && (!tg_parse_duration(given->timeout, &timeout) || !timeout))
		return tg_bad_value("--exec-timeout", given->timeout, "a time, such as 30s or 5m");

	signal(SIGCHLD, SIG_DFL); /* if it came ignored, there would be no status to wait for */
	made = g_new(struct tg_exec, 1);
	*made = (struct tg_exec){ .command = given->command,
				  .format = given->text ? TG_FORMAT_TEXT : TG_FORMAT_JSON,
				  .timeout = timeout,
				  .waiting = g_async_queue_new(),
				  .give_up = TG_NEVER };
	made->thread = tg_helper_thread("exec", work, made);
	if (!made->thread) {
		g_async_queue_unref(made->waiting);
		g_free(made);
		return TG_EXIT_FAILURE;
	}
	*exec = made;
	return TG_EXIT_OK;
}

enum tg_format tg_exec_format(const struct tg_exec *exec)
{
	return exec->format;
}

void tg_exec_add(struct tg_exec *exec, char *input, bool may_wait)
{
	while (may_wait && g_async_queue_length(exec->waiting) >= MOST_WAITING)
		g_usleep(LONGEST_NAP);
	if (g_async_queue_length(exec->waiting) < MOST_WAITING) {
		g_async_queue_push(exec->waiting, input);
	} else {
		exec->dropped++;
		g_free(input);
	}
}

bool tg_exec_finish(struct tg_exec *exec)
{
	bool failed;

	if (!exec)
		return true;
	g_async_queue_push(exec->waiting, exec);
	g_thread_join(exec->thread);
	failed = exec->failed;
	g_async_queue_unref(exec->waiting);
	g_free(exec);
	return !failed;
}
