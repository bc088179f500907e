// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/state.h"

#include <inttypes.h>
#include <unistd.h>

#include "service/file.h"
#include "service/state-format.h"

#define MODE 0640
#define PAGE 64
#define LOOK_GAP (5 * TG_SEC) /* counts change without an event */

#define RECORD(records, i) (&g_array_index(records, struct tg_record, i))

void tg_state_file_init(struct tg_state_file *state, const struct tg_backend *backend,
			const struct tg_options *options)
{
	*state = (struct tg_state_file){
		.path = options->state_file[0] ?
				g_strdup(options->state_file) :
				g_strdup_printf("%s/trapguard-0x%016" PRIx64 ".state",
						backend->cache_folder, backend->sm_guid)
	};
}

void tg_state_file_destroy(struct tg_state_file *state)
{
	g_clear_pointer(&state->saved, g_array_unref);
	g_free(state->path);
}

static GArray *new_records(void)
{
	return g_array_new(FALSE, FALSE, sizeof(struct tg_record));
}

static GArray *fetch_records(struct tg_gate *gate)
{
	GArray *records = new_records();
	struct tg_record page[PAGE];
	uint32_t cursor = 0;
	size_t count;

	while ((count = tg_gate_records(gate, &cursor, page, PAGE)))
		g_array_append_vals(records, page, MIN(count, TG_STATE_MAX_LINKS - records->len));
	return records;
}

static bool has_link(const GArray *records, const struct tg_end *end)
{
	for (unsigned int i = 0; i < records->len; i++) {
		const struct tg_cable *cable = &RECORD(records, i)->row.cable;

		if (tg_is_end(&cable->end, end->guid, end->port) ||
		    tg_is_end(&cable->peer, end->guid, end->port))
			return true;
	}
	return false;
}

/* After a late load the plugin may know a link already, and knows it better. */
static void restore(struct tg_gate *gate, const GArray *records)
{
	g_autoptr(GArray) known = fetch_records(gate);

	for (unsigned int i = 0; i < records->len; i++) {
		if (has_link(known, &RECORD(records, i)->row.cable.end))
			continue;
		tg_gate_restore(gate, RECORD(records, i));
		g_array_append_vals(known, RECORD(records, i), 1);
	}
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

static int load(struct tg_state_file *state, struct tg_gate *gate)
{
	char why[TG_STATE_WHY_SIZE] = "it is longer than 8 MiB";
	g_autoptr(GString) text = g_string_new(NULL);
	g_autoptr(GArray) records = new_records();
	enum tg_state_verdict verdict = TG_STATE_GOOD;
	int error = tg_file_read(state->path, TG_STATE_MAX_SIZE, text);

	if (!error)
		verdict = tg_state_parse(text->str, text->len, records, why);
	if (error == -EFBIG || verdict == TG_STATE_DAMAGED)
		error = set_aside(state->path, gate, "damaged", why);
	if (error && error != -ENOENT)
		return error;

	/* It stays in place for as long as possible, for whoever upgrades again. */
	state->newer = verdict == TG_STATE_NEWER;
	if (state->newer)
		tg_gate_complain(gate, "state_file is not loaded: %s: %s", why, state->path);
	if (records->len)
		restore(gate, records);
	state->saved = g_steal_pointer(&records);
	return 0;
}

static bool same_end(const struct tg_end *a, const struct tg_end *b)
{
	return a->guid == b->guid && a->port == b->port && a->lid == b->lid &&
	       !strcmp(a->name, b->name);
}

/* Times come from another clock, and so differ a little at each reading. */
static bool same_row(const struct tg_row *a, const struct tg_row *b)
{
	return same_end(&a->cable.end, &b->cable.end) && same_end(&a->cable.peer, &b->cable.peer) &&
	       !strcmp(a->reason, b->reason) &&
	       tg_since(a->since, b->since) + tg_since(b->since, a->since) < TG_SEC &&
	       !memcmp(a->traps, b->traps, sizeof(a->traps)) &&
	       !memcmp(a->reported, b->reported, sizeof(a->reported)) &&
	       !memcmp(a->sent, b->sent, sizeof(a->sent)) &&
	       !memcmp(a->peer_traps, b->peer_traps, sizeof(a->peer_traps));
}

static bool same_records(const GArray *these, const GArray *those)
{
	if (these->len != those->len)
		return false;
	for (unsigned int i = 0; i < these->len; i++) {
		const struct tg_record *a = RECORD(these, i), *b = RECORD(those, i);

		if (a->at_peer != b->at_peer || a->ordered != b->ordered ||
		    a->relapses != b->relapses || !same_row(&a->row, &b->row))
			return false;
	}
	return true;
}

static int save(struct tg_state_file *state, struct tg_gate *gate, const GArray *records)
{
	g_autofree char *text = tg_state_format(records);
	struct tg_draft draft;

	if (!text)
		return -ENOMEM;
	if (state->newer) {
		const int error =
			set_aside(state->path, gate, "newer", "a later trapguard wrote it");

		if (error && error != -ENOENT)
			return error;
		state->newer = false;
	}
	tg_draft_begin(&draft, state->path, MODE);
	tg_draft_printf(&draft, "%s", text);
	return tg_draft_commit(&draft, true);
}

static int refresh(struct tg_state_file *state, struct tg_round *round)
{
	g_autoptr(GArray) records = fetch_records(round->gate);
	const bool removed = records->len && access(state->path, F_OK);

	if (removed || !same_records(records, state->saved)) {
		const int error = save(state, round->gate, records);

		if (error)
			return error;
		g_array_unref(state->saved);
		state->saved = g_array_ref(records);
	}
	state->seen = round->links_changed;
	state->look_at = records->len ? round->now + LOOK_GAP : TG_NEVER;
	return 0;
}

int tg_state_file_run(struct tg_state_file *state, struct tg_round *round)
{
	int error = 0;

	if (!state->saved || round->urgent || state->seen != round->links_changed)
		state->look_at = 0;
	if (!state->saved)
		error = load(state, round->gate);
	if (!error && tg_is_due(state->look_at, round->now))
		error = refresh(state, round);
	if (!error)
		tg_round_wake_at(round, state->look_at);
	return error;
}
