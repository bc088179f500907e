/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* What /proc tells of an OpenSM. */
#ifndef TOOLS_DOCTOR_PROCESS_H
#define TOOLS_DOCTOR_PROCESS_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>

/* With pid 0, one that is yet to be started: as a service, with no arguments. */
struct tg_opensm {
	pid_t pid;
	int64_t started; /* in microseconds of the wall clock, rounded up */
	char *program; /* NULL if none is installed */
	char *config_file;
	char *folder; /* its working directory, or NULL */
	char **environment; /* NULL if we may not read it */
	char *maps; /* likewise */
};

/* The name of a live process, or NULL. g_free() it. */
char *tg_process_name(pid_t pid);

/* The pid_t of every opensm that we can see. */
GArray *tg_opensm_list(void);

void tg_opensm_read(struct tg_opensm *opensm, pid_t pid);

/* A path as OpenSM means it: a relative one starts at its working directory. g_free() it. */
char *tg_opensm_path(const struct tg_opensm *opensm, const char *path);

/* Whether the file was written, or put in its place, after OpenSM started. */
bool tg_opensm_predates(const struct tg_opensm *opensm, const char *path);

/* The path of a library that it has loaded, or NULL; `replaced` if that file has gone since. */
char *tg_opensm_mapped(const struct tg_opensm *opensm, const char *name, bool *replaced);

/* The paths of the Unix sockets on which it listens, or NULL if we may not look. */
GPtrArray *tg_opensm_sockets(const struct tg_opensm *opensm);

#endif
