// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/store/store.h"

#include <inttypes.h>
#include <unistd.h>

#include "service/file.h"

#define MODE 0640
#define CHECK_GAP (5 * TG_SEC) /* counts change without a new revision */
#define MOST_DEFERRED (2 * TG_SEC) /* however many clients defer it: a disable may be waiting */
#define HUNG_SECONDS 3 /* less than an order waits, so that it can be told why */

void tg_store_init(struct tg_store *store, const struct tg_backend *backend,
		   const struct tg_options *options)
{
	*store = (struct tg_store){
		.path = options->state_file[0] ?
				g_strdup(options->state_file) :
				g_strdup_printf("%s/trapguard-0x%016" PRIx64 ".state",
						backend->cache_folder, backend->sm_guid)
	};
	tg_inventory_file_init(&store->inventory, store->path);
}

void tg_store_destroy(struct tg_store *store)
{
	tg_inventory_file_destroy(&store->inventory);
	g_free(store->format_1);
	g_free(store->saved);
	g_free(store->path);
}

static int load(struct tg_store *store, struct tg_pass *pass)
{
	char why[TG_STATE_WHY_SIZE] = "it is longer than " G_STRINGIFY(TG_STATE_MOST_MIB) " MiB";
	g_autoptr(GString) text = g_string_new(NULL);
	int error = tg_file_read(store->path, TG_STATE_MOST_MIB << 20, text);
	enum tg_state_result result = TG_STATE_DAMAGED;
	TG_SNAPSHOT(snapshot);

	if (!error)
		result = tg_state_parse(text->str, text->len, &snapshot, why);
	if (error == -EFBIG || (!error && result == TG_STATE_DAMAGED))
		error = tg_pass_set_aside(pass, TG_OUTPUT_STATE, "damaged", why);
	if (error && error != -ENOENT)
		return error;

	/* It stays in place for as long as possible, for whoever upgrades again. */
	store->newer = result == TG_STATE_NEWER;
	if (store->newer)
		tg_pass_complain(pass, "state_file is not loaded: %s: %s", why, store->path);
	if (result == TG_STATE_GOOD) {
		TG_CALL_BACKEND(pass, restore, &snapshot);
		store->saved = tg_state_format(&snapshot);
		store->format_1 = snapshot.version == 1 ? g_strdup(text->str) : NULL;
	}
	store->loaded = true;
	return 0;
}

static int write_file(const char *path, const char *text)
{
	struct tg_draft draft;

	tg_draft_begin(&draft, path, MODE);
	tg_draft_printf(&draft, "%s", text);
	return tg_draft_commit(&draft, true);
}

/* The old file is kept for whoever goes back to the release that wrote it. */
static int keep_old_file(struct tg_store *store, struct tg_pass *pass)
{
	g_autofree char *copy = g_strconcat(store->path, ".format-1", NULL);
	int error = 0;

	if (store->newer)
		error = tg_pass_set_aside(pass, TG_OUTPUT_STATE, "newer",
					  "a later trapguard wrote it");
	else if (store->format_1)
		error = write_file(copy, store->format_1);
	if (error && error != -ENOENT)
		return error;
	store->newer = false;
	g_clear_pointer(&store->format_1, g_free);
	return 0;
}

static bool is_up_to_date(const struct tg_store *store, const char *text, bool empty)
{
	if (!store->saved)
		return empty;
	return !strcmp(text, store->saved) && (empty || !access(store->path, F_OK));
}

/* With `in_doubt` it writes even an unchanged text, to find out whether writing works. */
static int save(struct tg_store *store, struct tg_pass *pass, bool in_doubt)
{
	g_autofree char *text = NULL;
	TG_SNAPSHOT(snapshot);
	bool empty;
	int error;

	TG_CALL_BACKEND(pass, snapshot, &snapshot);
	empty = tg_snapshot_is_empty(&snapshot);
	store->check_at = empty ? TG_NEVER : pass->now + CHECK_GAP;
	text = tg_state_format(&snapshot);
	if (!text)
		return -ENOMEM;
	if (is_up_to_date(store, text, empty) && (!in_doubt || store->newer))
		return 0;
	error = keep_old_file(store, pass) ?: write_file(store->path, text);
	if (error)
		return error;
	g_free(store->saved);
	store->saved = g_steal_pointer(&text);
	return 0;
}

static int load_and_save(struct tg_store *store, struct tg_pass *pass)
{
	int error = tg_pass_lock_file(pass, store->path);
	/* A folder that takes no lock file should not wait for the first order to be found out. */
	const bool in_doubt = store->error || (!store->loaded && !pass->file_lock->held);
	int inventory_error;

	store->failed_path = store->path;
	if (error)
		return error;
	inventory_error = tg_inventory_file_load(&store->inventory, pass);
	error = (store->loaded ? 0 : load(store, pass)) ?: save(store, pass, in_doubt);
	inventory_error = inventory_error ?: tg_inventory_file_save(&store->inventory, pass);
	if (!error && inventory_error)
		pass->place = store->failed_path = store->inventory.path;
	return error ?: inventory_error;
}

static void warn(const struct tg_store *store, struct tg_warnings *warnings)
{
	if (store->error == -TG_ETAKEN)
		tg_warnings_raise(warnings, TG_WARNING_STATE_FILE, 0,
				  "put {guid} in trapguard.state_file, and restart OpenSM",
				  "state_file is not written, as another process is using it: %s",
				  store->path);
	else if (store->error)
		tg_warnings_raise(
			warnings, TG_WARNING_STATE_FILE, 0,
			"repair the file, its folder or its disk before OpenSM restarts; it is retried every 2 s",
			"state_file is not written%s: %s: %s",
			store->loaded ? "" : ", as it cannot be read", tg_file_error(store->error),
			store->failed_path);
	else
		tg_warnings_clear(warnings, TG_WARNING_STATE_FILE);
}

static void warn_of_hang(const struct tg_store *store, struct tg_warnings *warnings)
{
	if (!store->error)
		tg_warnings_raise(
			warnings, TG_WARNING_STATE_FILE, HUNG_SECONDS * TG_SEC,
			"repair its disk before OpenSM restarts",
			"state_file is not written, as its disk has not answered in %d s: %s",
			HUNG_SECONDS, store->path);
}

static void try_revision(struct tg_store *store, struct tg_pass *pass, uint64_t revision)
{
	TG_LOCKED(pass, warn_of_hang(store, pass->backend->warnings));
	store->error = load_and_save(store, pass);
	store->revision = revision;
	if (store->error)
		store->check_at = store->error == -TG_ETAKEN ? TG_NEVER : pass->now + TG_RETRY_GAP;
	else
		store->written = revision;
	TG_LOCKED(pass, warn(store, pass->backend->warnings));
	/* Also after a failure: a full disk must not keep a babbling link on. */
	TG_CALL_BACKEND(pass, stored, revision);
}

static bool is_deferred(struct tg_store *store, struct tg_pass *pass)
{
	const tg_time since = store->due_since ?: pass->now;
	const tg_time until = tg_earlier(store->deferred_until, since + MOST_DEFERRED);
	const bool deferred = !pass->urgent && pass->now < until;

	store->due_since = deferred ? since : 0;
	if (deferred)
		tg_pass_wake_at(pass, until);
	return deferred;
}

int tg_store_run(void *store_data, struct tg_pass *pass)
{
	struct tg_store *store = store_data;
	uint64_t revision;

	pass->place = store->path;
	TG_CALL_BACKEND(pass, revision, &revision);
	if (pass->urgent || revision != store->revision || tg_is_due(store->check_at, pass->now)) {
		if (is_deferred(store, pass))
			return store->error;
		try_revision(store, pass, revision);
	}
	tg_pass_wake_at(pass, store->check_at);
	return store->error;
}
