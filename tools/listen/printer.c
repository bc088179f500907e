// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "tools/listen/printer.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "tools/cli/process.h"
#include "tools/exec/exec.h"
#include "tools/print/notice.h"
#include "trap/text.h"

#define MOST_WAITING 65536
#define LOOK_AHEAD 16 /* lines whose names are fetched while the first waits for its own */
#define NAME_PATIENCE (5 * TG_SEC)
#define READER_PATIENCE (NAME_PATIENCE + TG_SEC)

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
	const char *name;

	for (int i = 0; link && i < LOOK_AHEAD; i++, link = link->next) {
		const struct line *line = link->data;

		tg_names_get(&printer->names, line->notice.issuer_gid.guid, &name);
	}
}

static int print(const struct line *line, const char *name)
{
	json_t *time = tg_json_time(line->wall_time);
	const struct tg_text text = tg_text("%s %s", json_string_value(time),
					    tg_notice_text(&line->notice, true, name).str);
	g_autofree char *json = tg_json_line(tg_notice_json(
		json_pack("{s:o, s:o}", "time", time, "name", tg_json_text(name)), &line->notice));
	g_autofree char *output = g_strconcat(tg_json_wanted ? json : text.str, "\n", NULL);
	const int error = write_all(output);

	tg_exec_add(text.str, json, false);
	return error;
}

static bool is_wanted(const struct tg_printer *printer, const struct tg_notice *notice,
		      const char *name)
{
	struct tg_port port = { .id = { notice->issuer_gid.guid, notice->port },
				.lid = notice->lid };

	tg_text_clean(port.name, sizeof(port.name), name ?: "");
	return !printer->from || tg_port_spec_match(printer->from, &port);
}

/* A long queue at an SA that answers is worth the wait. A silent SA is not. */
static bool may_wait_for_name(const struct tg_printer *printer, const struct line *line)
{
	tg_time since = tg_later(line->arrival, printer->names.last_answer);

	return tg_since(tg_monotonic_now(), since) < NAME_PATIENCE;
}

void tg_printer_run(struct tg_printer *printer)
{
	while (output_is_ready(printer) && printer->waiting.length) {
		const struct line *line = g_queue_peek_head(&printer->waiting);
		const char *name;

		if (!tg_names_get(&printer->names, line->notice.issuer_gid.guid, &name) &&
		    may_wait_for_name(printer, line))
			break;
		if (printer->wanted && is_wanted(printer, &line->notice, name)) {
			printer->error = print(line, name);
			printer->wanted--;
		}
		printer->last_progress = tg_monotonic_now();
		g_free(g_queue_pop_head(&printer->waiting));
	}
	look_ahead(printer);
}

bool tg_printer_is_busy(const struct tg_printer *printer)
{
	if (printer->error || !printer->waiting.length)
		return false;
	/* A slow reader is given up only after a stop was requested. */
	return !tg_stop_requested() ||
	       tg_since(tg_monotonic_now(), printer->last_progress) < READER_PATIENCE;
}
