// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/output/outputs.h"

#include <errno.h>
#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/syslog.h>
#include <unistd.h>

#define LEVEL(id, name, level) LOG_##level,
#define CAUSE_LEVEL(...) LOG_WARNING,
#define ROUTINE_BURST 100
#define ROUTINE_GAP TG_SEC

/* A burst can fill the queue of a daemon that is well. */
#define FULL_RETRY_GAP (20 * TG_MSEC)
#define FULL_TIMEOUT (2 * TG_SEC)

void tg_syslog_init(struct tg_syslog *log)
{
	const char *path = getenv("TRAPGUARD_SYSLOG_SOCKET");

	*log = (struct tg_syslog){
		.address.sun_family = AF_UNIX,
		.fd = -1,
		.routine = { .interval = ROUTINE_GAP, .burst = ROUTINE_BURST },
	};
	g_strlcpy(log->address.sun_path, path && *path ? path : "/dev/log",
		  sizeof(log->address.sun_path));
}

void tg_syslog_destroy(struct tg_syslog *log)
{
	if (log->fd >= 0)
		close(log->fd);
}

static int severity(const struct tg_event *event)
{
	static const uint8_t levels[] = { TG_EVENT_TABLE(LEVEL, CAUSE_LEVEL) LOG_NOTICE };

	if (event->kind == TG_EVENT_DOWN && tg_event_cause(event) != TG_CAUSE_DOWN)
		return LOG_INFO;
	return event->muted && tg_event_is_routine(event->kind) ? LOG_INFO : levels[event->kind];
}

/* The socket is not connected, so a daemon that has restarted is found again. */
static int send_event(struct tg_syslog *log, const struct tg_event *event)
{
	const time_t seconds = (time_t)(event->time / TG_SEC);
	char timestamp[32] = "", text[TG_EVENT_TEXT_SIZE], line[TG_EVENT_TEXT_SIZE + 64];
	struct tm local;

	if (log->fd < 0)
		log->fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	if (log->fd < 0)
		return -errno;
	if (localtime_r(&seconds, &local))
		strftime(timestamp, sizeof(timestamp), "%b %e %T ", &local);
	tg_event_format(text, event);
	snprintf(line, sizeof(line), "<%d>%strapguard[%d]: %s", LOG_DAEMON | severity(event),
		 timestamp, getpid(), text);
	if (sendto(log->fd, line, strlen(line), MSG_NOSIGNAL, (struct sockaddr *)&log->address,
		   sizeof(log->address)) < 0)
		return -errno;
	log->full_since = 0;
	return 0;
}

static int handle(struct tg_syslog *log, const struct tg_event *event, tg_time now)
{
	const bool routine = tg_event_is_routine(event->kind);

	if (routine && tg_limiter_ready(&log->routine) > now) {
		log->left_out++;
	} else {
		const int error = send_event(log, event);

		if (error)
			return error;
		if (routine)
			tg_limiter_take(&log->routine, now);
	}
	log->left_out += event->number - log->handled - 1;
	log->handled = event->number;
	return 0;
}

static int sum_up(struct tg_syslog *log, struct tg_pass *pass)
{
	/* The burst is over when the limit has room for a few lines again. */
	const tg_time quiet_at = tg_since(log->routine.full_at, ROUTINE_GAP * (ROUTINE_BURST - 3));
	struct tg_event summary = { .kind = TG_EVENT_SUMMARY, .time = g_get_real_time() * TG_USEC };
	int error;

	if (pass->now < quiet_at && !pass->urgent) {
		tg_pass_wake_at(pass, quiet_at);
		return 0;
	}
	snprintf(summary.detail, sizeof(summary.detail), "%" PRIu64 " events were left out",
		 log->left_out);
	error = send_event(log, &summary);
	if (!error)
		log->left_out = 0;
	return error;
}

int tg_syslog_run(void *log_data, struct tg_pass *pass)
{
	struct tg_syslog *log = log_data;
	struct tg_event event;
	int error = 0;

	pass->place = log->address.sun_path;
	if (!pass->options.syslog) {
		log->handled = pass->latest;
		log->left_out = 0;
	}
	while (!error && tg_pass_next_event(pass, log->handled, &event))
		error = handle(log, &event, pass->now);
	if (!error && log->left_out)
		error = sum_up(log, pass);
	if (error != -EAGAIN)
		return error;

	if (!log->full_since)
		log->full_since = pass->now;
	if (pass->now - log->full_since > FULL_TIMEOUT)
		return error;
	tg_pass_wake_at(pass, pass->now + FULL_RETRY_GAP);
	return 0;
}
