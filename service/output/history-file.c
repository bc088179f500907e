// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/output/history-file.h"

#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "history/compact.h"
#include "history/reader.h"
#include "service/file.h"

#define MODE 0640
#define COMPACT_RETRY_GAP TG_MINUTE

/* Those who may ask the socket for the history may read it. */
static int open_to_group(int fd, const struct tg_options *options)
{
	gid_t group;

	if (!options->socket_group[0] || !tg_group_find(options->socket_group, &group))
		return 0;
	return fchown(fd, (uid_t)-1, group) && errno != EPERM ? -errno : 0;
}

/* A line that a crash has torn could still be read, with half of a number or a name. */
static int cut_torn_line(int fd)
{
	char tail[2 * TG_ENTRY_SIZE];
	const off_t start = MAX(lseek(fd, 0, SEEK_END) - (off_t)sizeof(tail), 0);
	const ssize_t length = pread(fd, tail, sizeof(tail), start);
	const char *newline = length > 0 ? memrchr(tail, '\n', length) : NULL;

	if (length < 0)
		return -errno;
	if (!newline)
		return tg_file_append(fd, "\n", 1);
	if (newline == tail + length - 1)
		return 0;
	return ftruncate(fd, start + (newline - tail) + 1) ? -errno : 0;
}

/* -EAGAIN if what was there has been set aside. */
static int prepare(struct tg_history_file *file, struct tg_pass *pass, int fd)
{
	g_autofree struct tg_history_reader *reader = g_try_new(struct tg_history_reader, 1);
	enum tg_history_kind kind;

	if (!reader)
		return -ENOMEM;
	kind = tg_history_begin(reader, fd);
	if (reader->error)
		return reader->error;
	if (kind == TG_HISTORY_GOOD)
		return cut_torn_line(fd);
	if (kind != TG_HISTORY_EMPTY)
		return tg_pass_set_aside(pass, TG_OUTPUT_HISTORY, kind == TG_HISTORY_NEWER ? "newer" : "damaged", NULL) ?:
			       -EAGAIN;
	if (ftruncate(fd, 0))
		return -errno;
	file->grouped = false;
	return tg_file_append(fd, TG_HISTORY_HEADER, strlen(TG_HISTORY_HEADER));
}

static int open_file(struct tg_history_file *file, struct tg_pass *pass)
{
	const int fd = tg_file_open(file->path, O_RDWR | O_APPEND | O_CREAT, MODE);
	int error = fd < 0 ? fd : prepare(file, pass, fd);

	if (!error && !file->grouped)
		error = open_to_group(fd, &pass->options);
	file->grouped = !error;
	if (error && fd >= 0)
		close(fd);
	file->fd = error ? -1 : fd;
	return error;
}

static void put(void *draft, const char *text, size_t length)
{
	tg_draft_add(draft, text, length);
}

static int compact(struct tg_history_file *file, struct tg_pass *pass)
{
	struct tg_draft draft;
	int error;

	if (pass->now < file->compact_at && !pass->urgent)
		return file->compact_error;
	tg_draft_begin(&draft, file->path, MODE);
	error = draft.error ?:
			tg_history_compact(file->fd, pass->options.history_size / 4 * UINT64_C(3),
					   put, &draft);
	draft.error = draft.error ?: error;
	file->compact_error = tg_draft_commit(&draft, true);
	file->compact_at = file->compact_error ? pass->now + COMPACT_RETRY_GAP : 0;
	if (file->compact_error)
		return file->compact_error;
	close(file->fd);
	file->grouped = false;
	return open_file(file, pass);
}

int tg_history_file_append(struct tg_history_file *file, struct tg_pass *pass, const GString *lines)
{
	int error = file->fd < 0 ? open_file(file, pass) : 0;

	if (error == -EAGAIN)
		error = open_file(file, pass);
	if (!error && lseek(file->fd, 0, SEEK_END) + lines->len > pass->options.history_size)
		error = compact(file, pass);
	return error ?: tg_file_append(file->fd, lines->str, lines->len);
}

int tg_history_file_close(struct tg_history_file *file)
{
	int error;

	if (file->fd < 0)
		return 0;
	error = fdatasync(file->fd) ? -errno : 0;
	close(file->fd);
	file->fd = -1;
	return error;
}
