// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/store/store.h"

#include <inttypes.h>
#include <unistd.h>

#include "service/file.h"

#define MODE 0640
#define LOOK_GAP (5 * TG_SEC) /* counts change without a new revision */

void tg_store_init(struct tg_store *store, const struct tg_backend *backend,
		   const struct tg_options *options)
{
	*store = (struct tg_store){
		.path = options->state_file[0] ?
				g_strdup(options->state_file) :
				g_strdup_printf("%s/trapguard-0x%016" PRIx64 ".state",
						backend->cache_folder, backend->sm_guid)
	};
}

void tg_store_destroy(struct tg_store *store)
{
	g_free(store->format_1);
	g_free(store->saved);
	g_free(store->path);
}

static int set_aside(const char *path, struct tg_gate *gate, const char *kind, const char *why)
{
	g_autofree char *name = NULL;
	const int error = tg_file_set_aside(path, kind, &name);

	if (!error)
		tg_gate_complain(gate, "state_file is %s (%s), and was set aside as %s", kind, why,
				 name);
	return error;
}

static int load(struct tg_store *store, struct tg_gate *gate)
{
	char why[TG_STATE_WHY_SIZE] = "it is longer than " G_STRINGIFY(TG_STATE_MOST_MIB) " MiB";
	g_autoptr(GString) text = g_string_new(NULL);
	int error = tg_file_read(store->path, TG_STATE_MOST_MIB << 20, text);
	enum tg_state_verdict verdict = TG_STATE_DAMAGED;
	TG_SNAPSHOT(snapshot);

	if (!error)
		verdict = tg_state_parse(text->str, text->len, &snapshot, why);
	if (error == -EFBIG || (!error && verdict == TG_STATE_DAMAGED))
		error = set_aside(store->path, gate, "damaged", why);
	if (error && error != -ENOENT)
		return error;

	/* It stays in place for as long as possible, for whoever upgrades again. */
	store->newer = verdict == TG_STATE_NEWER;
	if (store->newer)
		tg_gate_complain(gate, "state_file is not loaded: %s: %s", why, store->path);
	if (verdict == TG_STATE_GOOD) {
		TG_THROUGH(gate, restore, &snapshot);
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

/* What is there is not lost, for whoever goes back to the release that wrote it. */
static int make_way(struct tg_store *store, struct tg_gate *gate)
{
	g_autofree char *copy = g_strconcat(store->path, ".format-1", NULL);
	int error = 0;

	if (store->newer)
		error = set_aside(store->path, gate, "newer", "a later trapguard wrote it");
	else if (store->format_1)
		error = write_file(copy, store->format_1);
	if (error && error != -ENOENT)
		return error;
	store->newer = false;
	g_clear_pointer(&store->format_1, g_free);
	return 0;
}

static int save(struct tg_store *store, struct tg_round *round)
{
	g_autofree char *text = NULL;
	TG_SNAPSHOT(snapshot);
	bool empty;
	int error;

	TG_THROUGH(round->gate, snapshot, &snapshot);
	empty = tg_snapshot_is_empty(&snapshot);
	store->look_at = empty ? TG_NEVER : round->now + LOOK_GAP;
	text = tg_state_format(&snapshot);
	if (!text)
		return -ENOMEM;
	if (store->saved ? !strcmp(text, store->saved) && (empty || !access(store->path, F_OK)) :
			   empty)
		return 0;
	error = make_way(store, round->gate) ?: write_file(store->path, text);
	if (error)
		return error;
	g_free(store->saved);
	store->saved = g_steal_pointer(&text);
	return 0;
}

static int load_and_save(struct tg_store *store, struct tg_round *round)
{
	int error = tg_round_claim(round, store->path);

	if (!error && !store->loaded)
		error = load(store, round->gate);
	return error ?: save(store, round);
}

int tg_store_run(void *store_data, struct tg_round *round)
{
	struct tg_store *store = store_data;
	uint64_t revision;

	round->place = store->path;
	TG_THROUGH(round->gate, revision, &revision);
	if (round->urgent || revision != store->revision || tg_is_due(store->look_at, round->now)) {
		store->error = load_and_save(store, round);
		if (store->error)
			store->look_at =
				store->error == -TG_ETAKEN ? TG_NEVER : round->now + TG_RETRY_GAP;
		store->revision = revision;
		/* Also after a failure: a full disk must not keep a babbling link on. */
		TG_THROUGH(round->gate, stored, revision);
	}
	tg_round_wake_at(round, store->look_at);
	return store->error;
}
