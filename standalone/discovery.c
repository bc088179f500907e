// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "standalone/discovery.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "service/clock.h"

#define LONGEST_MINUTES 10
#define GRACE (2 * TG_SEC) /* ibsim keeps the place of a client that is killed */
#define NO_SMPS \
	"this host's firmware or driver may forbid it to send SMPs, as on a secured host or a virtual function"

/* A file in memory, so that ps does not show the key, and the result needs no reader meanwhile. */
static FILE *open_memory(void)
{
	const int fd = memfd_create("trapguard", MFD_CLOEXEC);

	return fd < 0 ? NULL : fdopen(fd, "r+");
}

static int spawn(struct tg_discovery_job *job, FILE *input)
{
	posix_spawn_file_actions_t actions;
	int error;

	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, fileno(input), STDIN_FILENO);
	posix_spawn_file_actions_adddup2(&actions, fileno(job->result), STDOUT_FILENO);
	posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
	error = posix_spawn(&job->pid, "/proc/self/exe", &actions, NULL,
			    (char *[]){ "trapguard", TG_DISCOVER_COMMAND, NULL }, environ);
	posix_spawn_file_actions_destroy(&actions);
	return error;
}

static void forget(struct tg_discovery_job *job)
{
	if (job->result)
		fclose(job->result);
	*job = (struct tg_discovery_job){ 0 };
}

const char *tg_discovery_start(struct tg_discovery_job *job,
			       const struct tg_discover_request *request)
{
	FILE *input = open_memory();
	int error;

	*job = (struct tg_discovery_job){ .result = open_memory(), .begun = tg_now() };
	if (input && job->result && fwrite(request, sizeof(*request), 1, input) == 1 &&
	    !fseek(input, 0, SEEK_SET))
		error = spawn(job, input);
	else
		error = errno;
	if (input)
		fclose(input);
	if (!error)
		return NULL;
	forget(job);
	return g_strerror(error);
}

static const char *check_own_link(const struct tg_subnet *subnet)
{
	const struct tg_subnet_port *own = subnet ? subnet->origin : NULL;

	if (!own || !own->state)
		return "the local port does not answer: " NO_SMPS ", or the port needs an M_Key";
	if (own->node->type == TG_NODE_SWITCH || own->peer)
		return NULL;
	return own->state == TG_PORT_DOWN ?
		       "the local port's link is down" :
		       "the node at the local port's far end does not answer: " NO_SMPS
		       ", or the fabric needs an M_Key";
}

bool tg_discovery_has_ended(struct tg_discovery_job *job, struct tg_subnet **subnet,
			    const char **failure)
{
	int status = 0;

	*subnet = NULL;
	if (!waitpid(job->pid, &status, WNOHANG)) {
		if (tg_since(tg_now(), job->begun) < LONGEST_MINUTES * TG_MINUTE)
			return false;
		tg_discovery_cancel(job);
		*failure =
			"the discovery has not ended in " G_STRINGIFY(LONGEST_MINUTES) " minutes";
		return true;
	}
	rewind(job->result);
	*subnet = tg_discover_read(job->result);
	*failure = !*subnet && WIFSIGNALED(status) ? "the discovery was killed by a signal" :
						     check_own_link(*subnet);
	if (*failure)
		tg_subnet_free(g_steal_pointer(subnet));
	forget(job);
	return true;
}

void tg_discovery_cancel(struct tg_discovery_job *job)
{
	const tg_time limit = tg_after(tg_now(), GRACE);

	while (job->pid && !waitpid(job->pid, NULL, WNOHANG)) {
		if (tg_now() > limit)
			kill(job->pid, SIGKILL);
		g_usleep(10 * G_TIME_SPAN_MILLISECOND);
	}
	forget(job);
}
