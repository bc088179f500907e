// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "history/reader.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool fill(struct tg_history_reader *reader)
{
	ssize_t got;

	/* Of a line that is too long, enough stays to show that. */
	reader->end = MIN(reader->end - reader->start, TG_ENTRY_SIZE);
	memmove(reader->buffer, reader->buffer + reader->start, reader->end);
	reader->start = 0;
	got = pread(reader->fd, reader->buffer + reader->end, sizeof(reader->buffer) - reader->end,
		    reader->offset);
	if (got < 0)
		reader->error = -errno;
	if (got <= 0)
		return false;
	reader->offset += got;
	reader->end += got;
	return true;
}

static bool take_line(struct tg_history_reader *reader)
{
	const char *newline =
		memchr(reader->buffer + reader->start, '\n', reader->end - reader->start);

	if (!newline)
		return false;
	reader->line = reader->buffer + reader->start;
	reader->length = newline - reader->line;
	reader->start += reader->length + 1;
	reader->length -= reader->length && newline[-1] == '\r';
	return true;
}

enum tg_history_kind tg_history_begin(struct tg_history_reader *reader, int fd)
{
	const size_t header = strlen(TG_HISTORY_HEADER), magic = strlen(TG_HISTORY_MAGIC);

	memset(reader, 0, offsetof(struct tg_history_reader, buffer));
	reader->fd = fd;
	fill(reader);
	if (reader->end < header && !memcmp(reader->buffer, TG_HISTORY_HEADER, reader->end))
		return TG_HISTORY_EMPTY;
	if (!take_line(reader) || reader->length <= magic ||
	    memcmp(reader->line, TG_HISTORY_MAGIC, magic) || !g_ascii_isdigit(reader->line[magic]))
		return TG_HISTORY_FOREIGN;
	return reader->length == header - 1 &&
			       !memcmp(reader->line, TG_HISTORY_HEADER, header - 1) ?
		       TG_HISTORY_GOOD :
		       TG_HISTORY_NEWER;
}

bool tg_history_next(struct tg_history_reader *reader, struct tg_entry *entry)
{
	do {
		while (take_line(reader)) {
			if (tg_entry_parse(entry, reader->line, reader->length))
				return true;
			reader->damaged++;
		}
	} while (fill(reader));
	return false;
}
