/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Reads a history file from its start, in constant memory, while it may be growing. */
#ifndef HISTORY_READER_H
#define HISTORY_READER_H

#include "history/entry.h"

enum tg_history_kind {
	TG_HISTORY_GOOD,
	TG_HISTORY_EMPTY, /* or cut off within its first line */
	TG_HISTORY_NEWER,
	TG_HISTORY_FOREIGN,
};

struct tg_history_reader {
	int fd;
	int error; /* minus the errno value that ended the reading */
	uint64_t damaged; /* skipped lines, but for a last one without its newline */
	const char *line; /* of the last entry, without its end */
	size_t length;

	off_t offset;
	size_t start, end;
	char buffer[1 << 16];
};

/* By the first line. If that cannot be read, it is empty and `error` is set. */
enum tg_history_kind tg_history_begin(struct tg_history_reader *reader, int fd);

/* False at the end. */
bool tg_history_next(struct tg_history_reader *reader, struct tg_entry *entry);

#endif
