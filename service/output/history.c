// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "service/output/history.h"

#include <inttypes.h>
#include <string.h>

#include "history/entry.h"

#define BATCH_SIZE 16384 /* with a page of counts, it fits in what a compaction frees */
#define FIRST_GAP TG_SEC
#define LONGEST_GAP (10 * TG_SEC)

void tg_history_init(struct tg_history *history, const struct tg_backend *backend,
		     const struct tg_options *options)
{
	*history = (struct tg_history){ .collect_at = TG_NEVER, .gap = FIRST_GAP, .file.fd = -1 };
	if (!options->history)
		return;
	history->batch = g_string_new(NULL);
	history->file.path = options->history_file[0] ?
				     g_strdup(options->history_file) :
				     g_strdup_printf("%s/trapguard-0x%016" PRIx64 ".history",
						     backend->cache_folder, backend->sm_guid);
}

void tg_history_destroy(struct tg_history *history)
{
	if (history->batch)
		g_string_free(history->batch, TRUE);
	g_free(history->file.path);
}

/* A batch that is not written stays, and nothing is added to it meanwhile. */
static int write_batch(struct tg_history *history, struct tg_pass *pass, size_t least)
{
	int error;

	if (history->batch->len < least)
		return 0;
	error = tg_history_file_append(&history->file, pass, history->batch);
	if (!error)
		g_string_truncate(history->batch, 0);
	return error;
}

static void add_outage(GString *batch, const struct tg_record *record, tg_time now)
{
	const struct tg_admin_record *admin = &record->admin;
	const bool off = record->seen == TG_OFF;
	const bool down = !off && !admin->drained && tg_record_alarms(record) & 1 << TG_CAUSE_DOWN;
	const struct tg_entry entry = {
		.type = TG_ENTRY_OUT,
		.event = { .time = (off ? admin->since : down ? record->conditions[TG_CAUSE_DOWN].since : admin->drain_note.time) ?: now,
			   .port = record->end.port,
			   .peer = record->peer.port,
			   .oper = off ? TG_OPER_DISABLED : down ? TG_OPER_DOWN : TG_OPER_DRAINED },
		.sum.causes = record->causes,
	};

	if ((off || down || admin->drained) && !admin->recabled && !admin->unexplained)
		tg_entry_format(batch, &entry);
}

/* The file may be younger than a disable, or have missed it. */
static int write_outages(struct tg_history *history, struct tg_pass *pass)
{
	const tg_time now = g_get_real_time() * TG_USEC;
	TG_SNAPSHOT(snapshot);
	int error = 0;

	TG_CALL_BACKEND(pass, snapshot, &snapshot);
	for (guint i = 0; !error && i < snapshot.records->len; i++) {
		add_outage(history->batch, &g_array_index(snapshot.records, struct tg_record, i),
			   now);
		error = write_batch(history, pass, BATCH_SIZE);
	}
	history->outages_listed = !error;
	return error;
}

static int write_events(struct tg_history *history, struct tg_pass *pass)
{
	struct tg_entry entry = { .type = TG_ENTRY_EVENT };
	int error = 0;

	/* A reader may have asked for the file since this pass began. */
	tg_pass_read_latest(pass);
	while (!error && tg_pass_next_event(pass, history->written, &entry.event)) {
		const uint64_t missed = entry.event.number - history->written - 1;

		if (missed) {
			tg_entry_format(
				history->batch,
				&(struct tg_entry){
					.event = tg_event_gap(&entry.event, missed, "history") });
			history->outages_listed = false;
		}
		tg_entry_format(history->batch, &entry);
		history->written = entry.event.number;
		error = write_batch(history, pass, BATCH_SIZE);
	}
	return error;
}

static void add_counts(GString *batch, const struct tg_cable_totals *cable)
{
	struct tg_entry entry = { .type = TG_ENTRY_COUNTS,
				  .event = { .time = g_get_real_time() * TG_USEC,
					     .port = cable->port,
					     .peer = cable->peer } };

	memcpy(entry.sum.totals, cable->totals, sizeof(cable->totals));
	tg_entry_format(batch, &entry);
}

/* While cables go on counting, the time between their lines doubles up to a limit. */
static int write_counts(struct tg_history *history, struct tg_pass *pass)
{
	struct tg_collection collection = { 0 };
	bool busy = false;
	int error = 0;

	while (!error && !collection.done) {
		TG_CALL_BACKEND(pass, collect, &collection);
		for (unsigned int i = 0; i < collection.count; i++)
			add_counts(history->batch, &collection.cables[i]);
		busy |= collection.count || collection.noisy;
		error = write_batch(history, pass, BATCH_SIZE);
	}
	history->gap = busy ? tg_earlier(2 * history->gap, LONGEST_GAP) : FIRST_GAP;
	history->collect_at = error ? 0 : busy ? pass->now + history->gap : TG_NEVER;
	return error;
}

static int write_all(struct tg_history *history, struct tg_pass *pass, bool counts)
{
	int error = write_batch(history, pass, 1);

	error = error ?: write_events(history, pass);
	if (!error && !history->outages_listed)
		error = write_outages(history, pass);
	if (!error && counts)
		error = write_counts(history, pass);
	if (!error && atomic_exchange(&history->stop_due, false))
		tg_entry_format(history->batch,
				&(struct tg_entry){ TG_ENTRY_STOP,
						    .event.time = g_get_real_time() * TG_USEC });
	return error ?: write_batch(history, pass, 1);
}

int tg_history_run(void *history_data, struct tg_pass *pass)
{
	struct tg_history *history = history_data;
	const uint64_t asked = history->asked;
	int error = tg_pass_lock_file(pass, history->file.path);

	history->taken = error;
	/* While no collection is due, only an event or new counts wake this thread. */
	if (history->collect_at == TG_NEVER)
		history->collect_at = pass->now + history->gap;
	error = error ?:
			write_all(history, pass,
				  pass->urgent || asked != history->answered ||
					  tg_is_due(history->collect_at, pass->now));
	if (!error)
		history->complete = asked;
	history->answered = asked;
	error = tg_history_file_close(&history->file) ?: error;
	if (!error)
		tg_pass_wake_at(pass, history->collect_at);
	return error;
}
