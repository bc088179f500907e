/* SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause */
/*
 * Keeps the inventory across restarts, beside the state file. No file is replaced before it is
 * read.
 */
#ifndef SERVICE_STORE_INVENTORY_FILE_H
#define SERVICE_STORE_INVENTORY_FILE_H

#include "service/pass.h"

struct tg_inventory_file {
	char *path;
	bool loaded;
	uint32_t version; /* of the inventory, when it was last written */
	char *checksum; /* of what the file holds, or NULL */
};

void tg_inventory_file_init(struct tg_inventory_file *file, const char *state_path);
void tg_inventory_file_destroy(struct tg_inventory_file *file);

/* Each returns 0 or a negative errno value. The first does nothing once it has succeeded. */
int tg_inventory_file_load(struct tg_inventory_file *file, struct tg_pass *pass);
int tg_inventory_file_save(struct tg_inventory_file *file, struct tg_pass *pass);

#endif
