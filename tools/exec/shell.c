// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/exec/shell.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tools/cli/message.h"

/* A file and not a pipe, so that a command which never reads holds nothing up. */
static int input_file(const char *input)
{
	const ssize_t length = (ssize_t)strlen(input);
	const int fd = memfd_create("event", MFD_CLOEXEC);

	if (fd >= 0 && pwrite(fd, input, length, 0) == length)
		return fd;
	tg_note("--exec: cannot pass the event on: %s", g_strerror(errno));
	if (fd >= 0)
		close(fd);
	return -1;
}

/* With ibsim's libraries preloaded, a child would join the simulator as our own node. */
static char **child_environment(void)
{
	const char *preload = g_getenv("LD_PRELOAD");
	g_auto(GStrv) libraries = g_strsplit_set(preload ? preload : "", ": ", -1);
	g_autoptr(GString) kept = g_string_new(NULL);

	for (char **path = libraries; *path; path++)
		if (**path && !strstr(*path, "libumad2sim") && !strstr(*path, "libibsim-rmpp"))
			g_string_append_printf(kept, "%s%s", kept->len ? " " : "", *path);
	return kept->len ? g_environ_setenv(g_get_environ(), "LD_PRELOAD", kept->str, TRUE) :
			   g_environ_unsetenv(g_get_environ(), "LD_PRELOAD");
}

static void prepare_child(void *input_fd)
{
	sigset_t none;

	dup2(*(int *)input_fd, STDIN_FILENO);
	dup2(STDERR_FILENO, STDOUT_FILENO);
	setsid();
	signal(SIGPIPE, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
}

pid_t tg_shell_start(const char *command, const char *input)
{
	char *argv[] = { "/bin/sh", "-c", (char *)command, NULL };
	g_auto(GStrv) environment = child_environment();
	g_autoptr(GError) error = NULL;
	int fd = input_file(input);
	GPid pid = 0;

	if (fd < 0)
		return 0;
	if (!g_spawn_async(NULL, argv, environment, G_SPAWN_DO_NOT_REAP_CHILD, prepare_child, &fd,
			   &pid, &error))
		tg_note("--exec: %s", error->message);
	close(fd);
	return error ? 0 : pid;
}
