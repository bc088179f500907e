// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/listen/printer.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "tools/cli/process.h"

#define MOST_WAITING 65536
#define LOOK_AHEAD 16 /* lines whose names are fetched while the first waits for its own */
#define NAME_PATIENCE (5 * TG_SEC)
#define READER_PATIENCE (NAME_PATIENCE + TG_SEC)

static const char layout[] = "{time} trap {trap} ({description}) from {name!} {guid} "
			     "lid {lid} port {port}";

struct line {
	struct tg_notice notice;
	int64_t wall_time;
	tg_time arrival;
};

bool tg_printer_is_full(const struct tg_printer *printer)
{
	return printer->waiting.length >= MOST_WAITING;
}

void tg_printer_add(struct tg_printer *printer, const struct tg_notice *notice)
{
	struct line *line = g_new(struct line, 1);

	*line = (struct line){ *notice, g_get_real_time(), tg_monotonic_now() };
	if (!printer->waiting.length)
		printer->last_progress = line->arrival;
	g_queue_push_tail(&printer->waiting, line);
}

static char *render(enum tg_format format, const struct line *line, const char *name)
{
	const struct tg_notice *notice = &line->notice;
	json_t *record = json_object();
	char *text;

	json_object_set_new(record, "time", tg_json_time(line->wall_time));
	json_object_set_new(record, "trap", json_integer(notice->trap));
	json_object_set_new(record, "description", tg_json_text(tg_trap_name(notice->trap)));
	json_object_set_new(record, "lid", json_integer(notice->lid));
	json_object_set_new(record, "port", json_integer(notice->port));
	json_object_set_new(record, "guid", tg_json_guid(notice->issuer_gid.guid));
	json_object_set_new(record, "name", tg_json_text(name));
	text = tg_format_record(format, layout, record);
	json_decref(record);
	return text;
}

/* A pipe that polls as writable takes PIPE_BUF bytes, which is more than any line. */
static bool output_is_ready(struct tg_printer *printer)
{
	struct pollfd output = { .fd = STDOUT_FILENO, .events = POLLOUT };

	if (printer->error || poll(&output, 1, 0) <= 0)
		return false;
	if (output.revents & (POLLERR | POLLHUP | POLLNVAL))
		printer->error = output.revents & POLLNVAL ? EBADF : EPIPE;
	return !printer->error;
}

static int write_all(const char *text)
{
	while (*text) {
		ssize_t written = write(STDOUT_FILENO, text, strlen(text));

		if (written >= 0)
			text += written;
		else if (errno == EAGAIN && !tg_stop_requested())
			g_usleep(1000);
		else if (errno != EINTR)
			return errno;
	}
	return 0;
}

static void look_ahead(struct tg_printer *printer)
{
	const GList *link = printer->waiting.head;

	for (int i = 0; link && i < LOOK_AHEAD; i++, link = link->next) {
		const struct line *line = link->data;

		tg_names_prefetch(printer->names, line->notice.issuer_gid.guid);
	}
}

/* A long queue at an SA that answers is worth the wait. A silent SA is not. */
static bool may_wait_for_name(const struct tg_printer *printer, const struct line *line)
{
	tg_time since = tg_later(line->arrival, tg_names_last_answer(printer->names));

	return tg_since(tg_monotonic_now(), since) < NAME_PATIENCE;
}

void tg_printer_run(struct tg_printer *printer)
{
	while (output_is_ready(printer) && printer->waiting.length) {
		const struct line *line = g_queue_peek_head(&printer->waiting);
		g_autofree char *text = NULL;
		const char *name;

		if (!tg_names_get(printer->names, line->notice.issuer_gid.guid, &name) &&
		    may_wait_for_name(printer, line))
			break;
		text = render(printer->format, line, name);
		printer->error = write_all(text);
		if (printer->exec)
			tg_exec_add(printer->exec,
				    render(tg_exec_format(printer->exec), line, name), false);
		printer->last_progress = tg_monotonic_now();
		g_free(g_queue_pop_head(&printer->waiting));
	}
	look_ahead(printer);
}

bool tg_printer_is_busy(const struct tg_printer *printer)
{
	if (printer->error || !printer->waiting.length)
		return false;
	/* Only someone who wants us gone makes us give up on a reader. */
	return !tg_stop_requested() ||
	       tg_since(tg_monotonic_now(), printer->last_progress) < READER_PATIENCE;
}

unsigned int tg_printer_clear(struct tg_printer *printer)
{
	unsigned int dropped = printer->waiting.length;

	g_queue_clear_full(&printer->waiting, g_free);
	return dropped;
}
