// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
/* The life of the ibsim process. */
#include "sim/strict/ibsim.h"

#include <err.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static pid_t pid;

void tg_child_stop(void)
{
	if (!pid)
		return;
	signal(SIGCHLD, SIG_DFL);
	kill(pid, SIGKILL);
	waitpid(pid, NULL, 0);
	pid = 0;
}

static void on_signal(int number)
{
	static const char ended[] = "ibsim-rmpp: ibsim has ended\n";

	tg_child_stop();
	if (number == SIGCHLD) {
		(void)!write(STDERR_FILENO, ended, sizeof(ended) - 1);
		_exit(EXIT_FAILURE);
	}
	raise(number);
}

static void catch_signal(int number)
{
	const struct sigaction action = { .sa_handler = on_signal,
					  .sa_flags = SA_NOCLDSTOP | SA_RESETHAND };

	sigaction(number, &action, NULL);
}

/* The console gets a file of its own, so that the packet dumps on stdout do not mix with it. */
static void run(const char *sockname, char *const *arguments, int commands, int replies)
{
	GPtrArray *argv = g_ptr_array_new();

	g_ptr_array_add(argv, "ibsim");
	g_ptr_array_add(argv, "-sf");
	g_ptr_array_add(argv, g_strdup_printf("/dev/fd/%d", dup(replies)));
	do
		g_ptr_array_add(argv, *arguments);
	while (*arguments++);
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	dup2(commands, STDIN_FILENO);
	setenv("IBSIM_SOCKNAME", sockname, 1);
	execvp("ibsim", (char **)argv->pdata);
	warn("cannot run ibsim, of the package ibsim-utils");
	_exit(EXIT_FAILURE);
}

struct tg_child tg_child_start(const char *sockname, char *const *arguments)
{
	int commands[2], replies[2];

	catch_signal(SIGCHLD);
	catch_signal(SIGTERM);
	if (pipe2(commands, O_CLOEXEC) || pipe2(replies, O_CLOEXEC) || (pid = fork()) < 0)
		err(EXIT_FAILURE, "cannot start ibsim");
	if (!pid)
		run(sockname, arguments, commands[0], replies[1]);
	/* Its ends stay open here too, so that SIGCHLD alone tells of its death. */
	return (struct tg_child){ commands[1], replies[0] };
}
