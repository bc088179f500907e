/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Files for the outputs. Only regular files are touched: a FIFO would hang us, a device must not be
 * replaced, and root should not follow a link that someone left in a shared folder. There is no
 * stdio here, because exit() would flush its streams to a disk that may hang.
 *
 * Failures are negative errno values.
 */
#ifndef SERVICE_FILE_H
#define SERVICE_FILE_H

#include <errno.h>
#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

#define TG_ENOTFILE EMEDIUMTYPE

const char *tg_file_error(int error);

/* Returns a descriptor. */
int tg_file_open(const char *path, int flags, mode_t mode);

/* Adds all of the text, or none of it, to a file that was opened with O_APPEND. */
int tg_file_append(int fd, const char *text, size_t length);

/* Appends the whole file to `text`, or gives -EFBIG if it is longer than `limit`. */
int tg_file_read(const char *path, size_t limit, GString *text);

/* The same for a file that we never write, which may be behind a link. */
int tg_file_read_linked(const char *path, size_t limit, GString *text);

/* Renames it to the first free one of PATH.SUFFIX, PATH.SUFFIX.2 and so on. g_free() `name`. */
int tg_file_set_aside(const char *path, const char *suffix, char **name);

/* The next contents of a file. Its first failure is kept for tg_draft_commit() to return. */
struct tg_draft {
	const char *path;
	char *scratch;
	GString *buffer;
	int fd;
	int error;
};

void tg_draft_begin(struct tg_draft *draft, const char *path, mode_t mode);
void tg_draft_add(struct tg_draft *draft, const char *text, size_t length);
__attribute__((format(printf, 2, 3))) void tg_draft_printf(struct tg_draft *draft,
							   const char *format, ...);

/* Puts it in the file's place in one step, and frees it. If `durable`, it outlasts a power cut. */
int tg_draft_commit(struct tg_draft *draft, bool durable);

/* By name or by number. */
bool tg_group_find(const char *name, gid_t *group);

#endif
