/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Keeps the disabled links across restarts. A file is never replaced before it has been read. */
#ifndef SERVICE_STATE_H
#define SERVICE_STATE_H

#include <glib.h>

#include "service/outputs-round.h"

struct tg_state_file {
	char *path;
	GArray *saved; /* the struct tg_record that are in the file; NULL until it is loaded */
	bool newer; /* the file is of a later trapguard */
	uint64_t seen; /* the round's links_changed */
	tg_time look_at;
};

void tg_state_file_init(struct tg_state_file *state, const struct tg_backend *backend,
			const struct tg_options *options);
void tg_state_file_destroy(struct tg_state_file *state);
int tg_state_file_run(struct tg_state_file *state, struct tg_round *round);

#endif
