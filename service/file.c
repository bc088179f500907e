// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/file.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>
#include <stdlib.h>

#define CHUNK 16384
#define MAX_SET_ASIDE 100

const char *tg_file_error(int error)
{
	return error == -TG_ENOTFILE ? "it is not a regular file" : g_strerror(-error);
}

static bool is_special(const char *path)
{
	struct stat status;

	return !lstat(path, &status) && !S_ISREG(status.st_mode);
}

int tg_file_open(const char *path, int flags, mode_t mode)
{
	int fd;

	if (is_special(path))
		return -TG_ENOTFILE;
	fd = open(path, flags | O_CLOEXEC | O_NOCTTY | O_NOFOLLOW | O_NONBLOCK, mode);
	return fd < 0 ? -errno : fd;
}

static int write_all(int fd, const char *text, size_t length, size_t *done)
{
	for (*done = 0; *done < length;) {
		const ssize_t written = write(fd, text + *done, length - *done);

		if (written <= 0)
			return written ? -errno : -EIO;
		*done += written;
	}
	return 0;
}

int tg_file_append(int fd, const char *text, size_t length)
{
	size_t done;
	const int error = write_all(fd, text, length, &done);

	if (error && done && ftruncate(fd, lseek(fd, 0, SEEK_END) - (off_t)done))
		return -errno;
	return error;
}

int tg_file_read(const char *path, size_t limit, GString *text)
{
	const int fd = tg_file_open(path, O_RDONLY, 0);
	char chunk[CHUNK];
	ssize_t length;
	int error;

	if (fd < 0)
		return fd;
	while ((length = read(fd, chunk, sizeof(chunk))) > 0 && text->len + length <= limit)
		g_string_append_len(text, chunk, length);
	error = length < 0 ? -errno : length ? -EFBIG : 0;
	close(fd);
	return error;
}

int tg_file_read_linked(const char *path, size_t limit, GString *text)
{
	char *real = realpath(path, NULL);
	const int error = real ? tg_file_read(real, limit, text) : -errno;

	free(real);
	return error;
}

int tg_file_set_aside(const char *path, const char *suffix, char **name)
{
	struct stat status;

	for (unsigned int number = 1; number <= MAX_SET_ASIDE; number++) {
		*name = number == 1 ? g_strdup_printf("%s.%s", path, suffix) :
				      g_strdup_printf("%s.%s.%u", path, suffix, number);
		if (lstat(*name, &status))
			return errno != ENOENT || rename(path, *name) ? -errno : 0;
		g_clear_pointer(name, g_free);
	}
	return -EEXIST;
}

void tg_draft_begin(struct tg_draft *draft, const char *path, mode_t mode)
{
	*draft = (struct tg_draft){ .path = path,
				    .scratch = g_strconcat(path, ".tmp", NULL),
				    .buffer = g_string_new(NULL),
				    .fd = -TG_ENOTFILE };
	if (!is_special(path)) {
		unlink(draft->scratch); /* left by a crash */
		draft->fd = tg_file_open(draft->scratch, O_WRONLY | O_CREAT | O_EXCL, mode);
	}
	if (draft->fd < 0)
		draft->error = draft->fd;
	else
		fchmod(draft->fd, mode); /* whatever OpenSM's umask */
}

static void flush(struct tg_draft *draft)
{
	size_t done;

	if (!draft->error)
		draft->error = write_all(draft->fd, draft->buffer->str, draft->buffer->len, &done);
	g_string_truncate(draft->buffer, 0);
}

void tg_draft_add(struct tg_draft *draft, const char *text, size_t length)
{
	g_string_append_len(draft->buffer, text, (gssize)length);
	if (draft->buffer->len >= CHUNK)
		flush(draft);
}

void tg_draft_printf(struct tg_draft *draft, const char *format, ...)
{
	va_list arguments;

	if (draft->error)
		return;
	va_start(arguments, format);
	g_string_append_vprintf(draft->buffer, format, arguments);
	va_end(arguments);
	if (draft->buffer->len >= CHUNK)
		flush(draft);
}

/* Not every file system can, and the file is in place either way. */
static void sync_folder_of(const char *path)
{
	g_autofree char *folder = g_path_get_dirname(path);
	const int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	if (fd < 0)
		return;
	fsync(fd);
	close(fd);
}

static void finish(struct tg_draft *draft, bool durable)
{
	flush(draft);
	if (!draft->error && durable && fsync(draft->fd))
		draft->error = -errno;
	if (close(draft->fd) && !draft->error)
		draft->error = -errno;
	if (!draft->error && rename(draft->scratch, draft->path))
		draft->error = -errno;
	if (draft->error)
		unlink(draft->scratch);
	else if (durable)
		sync_folder_of(draft->path);
}

int tg_draft_commit(struct tg_draft *draft, bool durable)
{
	if (draft->fd >= 0)
		finish(draft, durable);
	g_string_free(draft->buffer, TRUE);
	g_free(draft->scratch);
	return draft->error;
}
