/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/* Keeps the administrative records across restarts. No file is replaced before it is read. */
#ifndef SERVICE_STORE_STORE_H
#define SERVICE_STORE_STORE_H

#include "service/pass.h"
#include "service/store/inventory-file.h"

struct tg_store {
	char *path;
	bool loaded;
	bool newer; /* the file is of a later trapguard */
	char *saved; /* what the file holds, in today's format; NULL if there is none */
	char *format_1; /* its own text while it is in that format */
	uint64_t revision; /* of the last try */
	_Atomic uint64_t written; /* the last revision in the file; for any thread */
	tg_time check_at;
	_Atomic tg_time deferred_until; /* by the socket's thread, which has more orders to give */
	tg_time due_since; /* of a write that is deferred, or 0 */
	int error; /* of the last try */
	const char *failed_path; /* of that error */
	struct tg_inventory_file inventory;
};

void tg_store_init(struct tg_store *store, const struct tg_backend *backend,
		   const struct tg_options *options);
void tg_store_destroy(struct tg_store *store);

tg_output_fn tg_store_run;

#endif
