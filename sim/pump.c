// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "sim/pump.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#include "sim/traffic.h"
#include "sim/wire.h"

#define DRAIN_TIME 2000
/* Answers that have arrived are read before timers run, unless they never stop coming. */
#define MAX_BATCHES 16

static struct {
	pthread_mutex_t lock;
	int cancel_state; /* of the thread that holds the lock */
	struct tg_settings settings;
	pid_t pid;
	int wire_fd, wake_fd;
	uint64_t deadline; /* what the thread is waiting for */
	bool wants_room;
} pump = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* For a signal handler that calls exit() from inside the layer. */
static _Thread_local volatile bool inside;

static int wait_any(struct pollfd *fds, nfds_t count, int64_t timeout)
{
	struct timespec limit = { timeout / 1000, timeout % 1000 * 1000000 };

	return ppoll(fds, count, timeout < 0 ? NULL : &limit, NULL);
}

int tg_wait(int fd, short events, int timeout)
{
	return wait_any(&(struct pollfd){ .fd = fd, .events = events }, 1, timeout);
}

void tg_pump_lock(void)
{
	int state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	inside = true;
	pthread_mutex_lock(&pump.lock);
	pump.cancel_state = state;
}

void tg_pump_unlock(void)
{
	int state = pump.cancel_state;

	pthread_mutex_unlock(&pump.lock);
	inside = false;
	pthread_setcancelstate(state, NULL);
}

void tg_pump_update(void)
{
	uint64_t deadline = tg_traffic_deadline();

	if (deadline >= pump.deadline && (pump.wants_room || !tg_wire_is_busy()))
		return;
	pump.deadline = 0; /* one wake-up is enough */
	pump.wants_room = true;
	eventfd_write(pump.wake_fd, 1);
}

bool tg_pump_wait_for_room(int timeout)
{
	uint64_t end = tg_now() + timeout;

	while (tg_wire_is_busy()) {
		uint64_t now = tg_now();

		if (now >= end)
			return false;
		tg_pump_unlock();
		tg_wait(pump.wire_fd, POLLOUT, end - now);
		tg_pump_lock();
		tg_traffic_flush(tg_now());
		tg_pump_update();
	}
	return true;
}

void tg_pump_drain(void)
{
	if (!tg_pump_settings() || inside)
		return;
	tg_pump_lock();
	tg_pump_wait_for_room(DRAIN_TIME);
	tg_wire_release(tg_now());
	tg_pump_update();
	tg_pump_wait_for_room(DRAIN_TIME);
	tg_pump_unlock();
}

/* Does what is due, and returns how long to wait, or -1. */
static int64_t work(struct pollfd *wire)
{
	uint64_t now, deadline;

	tg_pump_lock();
	now = tg_now();
	for (int i = 0; i < MAX_BATCHES && tg_wire_read(now); i++)
		continue;
	tg_traffic_expire(now);
	tg_traffic_flush(now);
	deadline = pump.deadline = tg_traffic_deadline();
	pump.wants_room = tg_wire_is_busy();
	wire->events = POLLIN | (pump.wants_room ? POLLOUT : 0);
	tg_pump_unlock();

	if (deadline == IBRMPP_NEVER)
		return -1;
	return deadline > now ? deadline - now : 0;
}

static void *run(void *unused)
{
	struct pollfd fds[] = { { .fd = pump.wire_fd }, { .fd = pump.wake_fd, .events = POLLIN } };
	eventfd_t ignored;

	pthread_setname_np(pthread_self(), "ibsim-rmpp");
	while (wait_any(fds, 2, work(&fds[0])) >= 0 || errno == EINTR) {
		if ((fds[0].revents | fds[1].revents) & POLLNVAL)
			break;
		if (fds[1].revents)
			eventfd_read(pump.wake_fd, &ignored);
	}
	tg_complain("cannot wait for ibsim any more; did the program close our descriptors?");
	return unused;
}

int tg_pump_start(int fd, const struct tg_settings *settings)
{
	sigset_t all, old;
	pthread_t thread;
	int error;

	pump.wake_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
	if (pump.wake_fd < 0)
		return -errno;
	pump.wire_fd = fd;
	pump.settings = *settings;
	tg_wire_init(fd, &pump.settings, tg_traffic_receive);

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	error = pthread_create(&thread, NULL, run, NULL);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
	if (error)
		return -error;
	pthread_detach(thread);
	pump.pid = getpid();
	return 0;
}

const struct tg_settings *tg_pump_settings(void)
{
	return pump.pid == getpid() ? &pump.settings : NULL;
}
