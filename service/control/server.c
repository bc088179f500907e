// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/control/server.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <unistd.h>

#include "service/control/listener.h"
#include "service/control/reply.h"
#include "service/thread.h"

#define MOST_CLIENTS 64
#define MOST_FOLLOWERS 32 /* they stay for good, so they get only half of the room */
#define REQUEST_TIMEOUT_MS 10000
#define READER_TIMEOUT_MS 60000
#define ACCEPT_PAUSE_MS 500
#define OUTCOME_POLL_MS 20
#define NEVER INT64_MAX

struct client {
	int fd; /* -1 in a free place */
	int64_t active; /* when it came, or last took some of its reply */
	bool asked;
	bool following;
	GString *line; /* of the request, so far */
	struct tg_reply reply;
};

struct tg_control {
	const struct tg_backend *backend;
	struct tg_history *history;
	struct tg_store *store;
	struct tg_listener listener;
	struct tg_reading *reading;
	pthread_t thread;
	int wake_fd;
	_Atomic bool stopping;
	int followers;
	_Atomic bool listening; /* a client waits for an event or an outcome */
	int64_t accept_at;
	struct client clients[MOST_CLIENTS];
};

static int64_t now_ms(void)
{
	return g_get_monotonic_time() / 1000;
}

static bool has_output(const struct client *client)
{
	return client->reply.text->len > 0;
}

static void drop(struct tg_control *control, struct client *client)
{
	if (client->following)
		control->followers--;
	close(client->fd);
	g_string_free(client->line, TRUE);
	tg_reply_clear(&client->reply);
	*client = (struct client){ .fd = -1 };
}

/* False if the client has gone. */
static bool flush(struct client *client)
{
	GString *text = client->reply.text;
	const ssize_t sent = send(client->fd, text->str, text->len, MSG_NOSIGNAL);

	if (sent < 0)
		return errno == EAGAIN || errno == EINTR;
	g_string_erase(text, 0, sent);
	client->active = now_ms();
	return true;
}

/* Says why, if the client has room for it. */
static void refuse_and_drop(struct tg_control *control, struct client *client, const char *why)
{
	if (!client->reply.ended)
		tg_reply_refuse(&client->reply, why);
	flush(client);
	drop(control, client);
}

/* Of the followers that have stopped reading, or of all the other clients. */
static struct client *least_active(struct tg_control *control, bool following)
{
	struct client *found = NULL;

	for (struct client *client = control->clients; client < control->clients + MOST_CLIENTS;
	     client++) {
		if (client->fd < 0 || client->following != following ||
		    (following && !has_output(client)))
			continue;
		if (!found || client->active < found->active)
			found = client;
	}
	return found;
}

static const char *start_following(struct tg_control *control, struct client *client)
{
	if (control->followers >= MOST_FOLLOWERS) {
		struct client *stalled = least_active(control, true);

		if (!stalled)
			return G_STRINGIFY(MOST_FOLLOWERS) " clients are following events already";
		drop(control, stalled);
	}
	client->following = true;
	control->followers++;
	return NULL;
}

static void take_request(struct tg_control *control, struct client *client, size_t length)
{
	const char *mistake = tg_request_parse(&client->reply.request, client->line->str, length);

	client->asked = true;
	client->active = now_ms();
	if (!mistake && client->reply.request.follow)
		mistake = start_following(control, client);
	if (mistake)
		tg_reply_refuse(&client->reply, mistake);
}

static bool receive(struct tg_control *control, struct client *client)
{
	GString *line = client->line;
	char piece[4096];
	const ssize_t got =
		recv(client->fd, piece, MIN(sizeof(piece), TG_REQUEST_SIZE - line->len), 0);
	const char *newline;

	if (got < 0)
		return errno == EAGAIN || errno == EINTR;
	g_string_append_len(line, piece, got);
	newline = memchr(line->str + line->len - got, '\n', got);
	if (newline)
		take_request(control, client, newline - line->str);
	else if (!got || line->len == TG_REQUEST_SIZE)
		take_request(control, client, line->len);
	return true;
}

/* One piece at a time, so that a long reply delays no other. False once it is over. */
static bool serve(struct tg_control *control, struct client *client, short events)
{
	/* This also drops an order whose sender gave up while OpenSM was stopped. */
	if (events & (POLLHUP | POLLERR | POLLNVAL))
		return false;
	if (!client->asked)
		return receive(control, client);
	if (!has_output(client) && tg_reply_is_ready(&client->reply))
		tg_reply_continue(&client->reply);
	return flush(client) && (has_output(client) || !client->reply.ended);
}

static struct client *make_room(struct tg_control *control)
{
	struct client *client;

	for (client = control->clients; client < control->clients + MOST_CLIENTS; client++)
		if (client->fd < 0)
			return client;
	client = least_active(control, false);
	refuse_and_drop(control, client, "too many clients");
	return client;
}

static void admit(struct tg_control *control)
{
	static const char denied[] = "{\"error\":\"permission denied\"}\n";
	const int fd = accept4(control->listener.fd, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);
	uint32_t uid;

	if (fd < 0) {
		/* Without descriptors, the listener stays readable and the loop would spin. */
		control->accept_at = errno == EAGAIN ? 0 : now_ms() + ACCEPT_PAUSE_MS;
	} else if (!tg_listener_admits(&control->listener, fd, &uid)) {
		send(fd, denied, strlen(denied), MSG_NOSIGNAL);
		close(fd);
	} else {
		*make_room(control) = (struct client){
			.fd = fd,
			.active = now_ms(),
			.line = g_string_new(NULL),
			.reply = { .backend = control->backend,
				   .history = control->history,
				   .store = control->store,
				   .reading = &control->reading,
				   .uid = uid,
				   .text = g_string_new(NULL) },
		};
	}
}

static int64_t deadline(const struct client *client)
{
	if (client->fd < 0 || client->following)
		return NEVER;
	return client->active + (client->asked ? READER_TIMEOUT_MS : REQUEST_TIMEOUT_MS);
}

static short interest(struct client *client)
{
	if (!client->asked)
		return POLLIN;
	return has_output(client) || tg_reply_is_ready(&client->reply) ? POLLOUT : 0;
}

static bool awaits_outcome(const struct tg_control *control)
{
	for (int i = 0; i < MOST_CLIENTS; i++)
		if (control->clients[i].reply.open_until && !control->clients[i].reply.ended)
			return true;
	return false;
}

enum {
	WAKE = MOST_CLIENTS,
	LISTENER,
	POLLED
};

static void await(struct tg_control *control, struct pollfd *fds)
{
	const int64_t now = now_ms();
	const bool paused = now < control->accept_at;
	int64_t until = paused ? control->accept_at : NEVER;

	/* Before the clients are asked what they wait for, so that no wake-up is lost. */
	control->listening = control->followers || awaits_outcome(control);
	if (awaits_outcome(control))
		until = MIN(until, now + OUTCOME_POLL_MS);
	for (int i = 0; i < MOST_CLIENTS; i++) {
		struct client *client = &control->clients[i];

		fds[i] = (struct pollfd){ .fd = client->fd, .events = interest(client) };
		until = MIN(until, deadline(client));
	}
	fds[WAKE] = (struct pollfd){ .fd = control->wake_fd, .events = POLLIN };
	fds[LISTENER] =
		(struct pollfd){ .fd = paused ? -1 : control->listener.fd, .events = POLLIN };
	if (poll(fds, POLLED, until == NEVER ? -1 : (int)MAX(until - now, 0)) < 0)
		g_usleep(ACCEPT_PAUSE_MS * 1000UL);
}

static void *run(void *context)
{
	struct tg_control *control = context;
	struct pollfd fds[POLLED];
	eventfd_t count;

	while (!control->stopping) {
		int64_t polled;

		await(control, fds);
		/* Time spent waiting for OpenSM's lock does not count against a client. */
		polled = now_ms();
		if (fds[WAKE].revents)
			eventfd_read(control->wake_fd, &count);
		for (int i = 0; i < MOST_CLIENTS && !control->stopping; i++) {
			struct client *client = &control->clients[i];

			if (client->fd >= 0 && fds[i].revents &&
			    !serve(control, client, fds[i].revents))
				drop(control, client);
			else if (polled >= deadline(client))
				refuse_and_drop(control, client,
						"the client was silent for too long");
		}
		if (fds[LISTENER].revents)
			admit(control);
	}
	return NULL;
}

static void wake_up(void *context)
{
	struct tg_control *control = context;

	if (control->listening)
		eventfd_write(control->wake_fd, 1);
}

static void free_control(struct tg_control *control)
{
	if (!control)
		return;
	tg_recent_unlisten(control->backend->recent, control);
	tg_listener_close(&control->listener);
	if (control->wake_fd >= 0)
		close(control->wake_fd);
	g_free(control);
}

struct tg_control *tg_control_start(const struct tg_backend *backend,
				    const struct tg_options *options, struct tg_history *history,
				    struct tg_store *store)
{
	struct tg_control *control = g_try_new0(struct tg_control, 1);
	int error = ENOMEM;

	if (control) {
		if (!tg_listener_open(&control->listener, backend, options)) {
			g_free(control);
			return NULL;
		}
		control->backend = backend;
		control->history = history;
		control->store = store;
		for (int i = 0; i < MOST_CLIENTS; i++)
			control->clients[i].fd = -1;
		tg_recent_listen(backend->recent, wake_up, control);
		control->wake_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
		error = control->wake_fd < 0 ?
				errno :
				tg_thread_start(&control->thread, "tg-control", run, control);
	}
	if (!error)
		return control;
	tg_backend_say(backend, TG_EVENT_ERROR, "cannot serve the socket: %s", g_strerror(error));
	free_control(control);
	return NULL;
}

void tg_control_stop(struct tg_control *control)
{
	if (!control)
		return;
	control->stopping = true;
	eventfd_write(control->wake_fd, 1);
	pthread_join(control->thread, NULL);
	tg_listener_close(&control->listener);
	for (int i = 0; i < MOST_CLIENTS; i++)
		if (control->clients[i].fd >= 0)
			refuse_and_drop(control, &control->clients[i], "OpenSM is exiting");
	free_control(control);
}
