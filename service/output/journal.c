// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/output/outputs.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "service/file.h"
#include "record/json.h"

#define MODE 0640

static off_t size_of(int fd)
{
	struct stat status;

	return fstat(fd, &status) ? 0 : status.st_size;
}

static int open_journal(const char *path)
{
	const int fd = tg_file_open(path, O_RDWR | O_APPEND | O_CREAT, MODE);
	int error = 0;
	char last;

	if (fd < 0)
		return fd;
	/* A line that a power cut left open must not spoil the next one. */
	if (pread(fd, &last, 1, size_of(fd) - 1) == 1 && last != '\n')
		error = tg_file_append(fd, "\n", 1);
	if (error)
		close(fd);
	return error ? error : fd;
}

static int rotate(int *fd, const char *path)
{
	g_autofree char *older = g_strconcat(path, ".1", NULL);
	struct stat ours, named;

	/* If logrotate was quicker, the file of this name is already a new one. */
	if (!fstat(*fd, &ours) && !stat(path, &named) && ours.st_ino == named.st_ino &&
	    rename(path, older))
		return -errno;
	close(*fd);
	*fd = open_journal(path);
	return MIN(*fd, 0);
}

static int write_line(int *fd, const struct tg_options *options, const struct tg_event *event)
{
	json_t *object = json_pack("{s:i}", "version", TG_JSON_VERSION);
	json_auto_t *fields = tg_event_json(event);
	g_autoptr(GString) line = g_string_new(NULL);
	int error = 0;

	json_object_update(object, fields);
	if (!tg_json_append_line(line, object))
		return -ENOMEM;
	if (size_of(*fd) + (off_t)line->len > (off_t)options->journal_size)
		error = rotate(fd, options->journal);
	return error ?: tg_file_append(*fd, line->str, line->len);
}

static int write_event(struct tg_journal *journal, int *fd, const struct tg_options *options,
		       const struct tg_event *event)
{
	const uint64_t missed = event->number - journal->written - 1;
	const struct tg_event gap = tg_event_gap(event, missed, "journal");
	int error = missed ? write_line(fd, options, &gap) : 0;

	if (error)
		return error;
	journal->written += missed;
	error = write_line(fd, options, event);
	journal->written += !error;
	return error;
}

int tg_journal_run(void *journal_data, struct tg_pass *pass)
{
	struct tg_journal *journal = journal_data;
	struct tg_event event;
	int fd, error;

	error = tg_pass_lock_file(pass, pass->options.journal);
	if (!pass->options.journal[0])
		journal->written = pass->latest;
	if (error || journal->written >= pass->latest)
		return error;

	fd = open_journal(pass->options.journal);
	error = MIN(fd, 0);
	while (!error && tg_pass_next_event(pass, journal->written, &event))
		error = write_event(journal, &fd, &pass->options, &event);
	if (fd >= 0 && close(fd) && !error)
		error = -errno;
	return error;
}
