/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* The file of the history: only whole lines, and never more than history_size. */
#ifndef SERVICE_OUTPUT_HISTORY_FILE_H
#define SERVICE_OUTPUT_HISTORY_FILE_H

#include "service/pass.h"

struct tg_history_file {
	char *path;
	int fd; /* -1 between passes, so that the file may be moved away */
	bool grouped; /* it has been given to socket_group */
	tg_time compact_at; /* after a compaction has failed */
	int compact_error;
};

/* Both return 0 or a negative errno value. All of the lines are added, or none. */
int tg_history_file_append(struct tg_history_file *file, struct tg_pass *pass,
			   const GString *lines);
int tg_history_file_close(struct tg_history_file *file);

#endif
