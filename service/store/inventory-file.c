// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/store/inventory-file.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "record/inventory.h"
#include "service/file.h"

#define MODE 0640
#define STATE_SUFFIX ".state"

void tg_inventory_file_init(struct tg_inventory_file *file, const char *state_path)
{
	const size_t length =
		strlen(state_path) -
		(g_str_has_suffix(state_path, STATE_SUFFIX) ? strlen(STATE_SUFFIX) : 0);

	*file = (struct tg_inventory_file){ .path = g_strdup_printf("%.*s.inventory", (int)length,
								    state_path) };
}

void tg_inventory_file_destroy(struct tg_inventory_file *file)
{
	g_free(file->checksum);
	g_free(file->path);
}

static char *checksum_of(const GString *text)
{
	return g_compute_checksum_for_string(G_CHECKSUM_MD5, text->str, (gssize)text->len);
}

static int set_aside(const struct tg_inventory_file *file, struct tg_pass *pass, const char *kind,
		     const char *why)
{
	g_autofree char *name = NULL;
	const int error = tg_file_set_aside(file->path, kind, &name);

	if (!error)
		tg_pass_complain(
			pass,
			"the inventory is %s (%s), so the cables are learned again; the file was renamed to %s",
			kind, why, name);
	return error == -ENOENT ? 0 : error;
}

int tg_inventory_file_load(struct tg_inventory_file *file, struct tg_pass *pass)
{
	char why[TG_STATE_WHY_SIZE] =
		"it is longer than " G_STRINGIFY(TG_INVENTORY_MOST_MIB) " MiB";
	g_autoptr(GString) text = g_string_new(NULL);
	enum tg_state_result result = TG_STATE_DAMAGED;
	int error = file->loaded ? -ENOENT :
				   tg_file_read(file->path, TG_INVENTORY_MOST_MIB << 20, text);
	TG_INVENTORY_LIST(list);

	if (!error)
		result = tg_inventory_parse(text->str, text->len, &list, why);
	if (error == -EFBIG || (!error && result != TG_STATE_GOOD))
		error = set_aside(file, pass, result == TG_STATE_NEWER ? "newer" : "damaged", why);
	if (error && error != -ENOENT)
		return error;
	if (result == TG_STATE_GOOD) {
		TG_CALL_BACKEND(pass, expect, &list);
		file->checksum = checksum_of(text);
	}
	file->loaded = true;
	return 0;
}

int tg_inventory_file_save(struct tg_inventory_file *file, struct tg_pass *pass)
{
	g_autoptr(GString) text = NULL;
	g_autofree char *checksum = NULL;
	struct tg_draft draft;
	uint32_t version;
	int error = 0;

	TG_CALL_BACKEND(pass, inventory_version, &version);
	if (!version || (version == file->version && !access(file->path, F_OK)))
		return 0;
	text = g_string_new(NULL);
	TG_CALL_BACKEND(pass, inventory, text);
	checksum = checksum_of(text);
	if (g_strcmp0(checksum, file->checksum) || access(file->path, F_OK)) {
		tg_draft_begin(&draft, file->path, MODE);
		tg_draft_add(&draft, text->str, text->len);
		error = tg_draft_commit(&draft, true);
	}
	if (error)
		return error;
	g_free(file->checksum);
	file->checksum = g_steal_pointer(&checksum);
	file->version = version;
	return 0;
}
