// SPDX-License-Identifier: GPL-2.0-only OR BSD-2-Clause
#include "core/backend.h"

#include <unistd.h>

#include "core/discovery.h"
#include "core/lock.h"
#include "core/log.h"
#include "core/names.h"
#include "core/orders.h"
#include "core/ports.h"
#include "core/route/routing.h"

static void read_status(void *context, struct tg_status *status)
{
	struct tg_core *core = context;
	uint32_t cursor = 0;

	*status = (struct tg_status){ .plugin_version = TG_VERSION,
				      .started = core->started,
				      .pid = getpid() };
	tg_core_options(core, &status->options);
	TG_SM(core, status, status);
	tg_names_read_unmatched(core, status->unmatched);
	for (unsigned int i = 0; i < status->other_sm_count; i++)
		tg_names_complete(core, &status->other_sms[i].port);
	tg_copies_read(&core->copies, status);
	tg_warnings_read(&core->warnings, status);
	status->routing = tg_routing_lock(core)->status;
	tg_routing_unlock(core);
	for (bool more = true; more; tg_core_unlock(core))
		more = tg_ledger_summarize(tg_core_read(core), &cursor, TG_SM(core, now),
					   &status->summary);
}

static size_t list_subscribers(void *context, uint32_t *cursor, struct tg_subscriber_record *rows,
			       size_t room)
{
	struct tg_core *core = context;
	const size_t count = TG_SM(core, reports->subscribers, cursor, rows, room);

	for (size_t i = 0; i < count; i++)
		tg_names_complete(core, &rows[i].port);
	return count;
}

static enum tg_order_progress read_progress(void *core, const struct tg_order *order,
					    char outcome[TG_DETAIL_SIZE])
{
	const enum tg_order_progress progress =
		tg_ledger_order_progress(tg_core_read(core), order, outcome);

	tg_core_unlock(core);
	return progress;
}

static void read_options(void *core, struct tg_options *options)
{
	tg_core_options(core, options);
}

static void configure(void *context, const struct tg_options *options)
{
	struct tg_core *core = context;
	bool master;

	tg_core_configure(core, options);
	TG_SM(core, reports->configure, options);
	master = tg_ledger_is_master(tg_core_read(core));
	tg_core_unlock(core);
	tg_names_review_protect(core, master, true);
	tg_core_tell(core);
	tg_core_wake(core);
}

static void read_revision(void *core, uint64_t *revision)
{
	*revision = tg_ledger_revision(tg_core_read(core));
	tg_core_unlock(core);
}

static void take_snapshot(void *context, struct tg_snapshot *snapshot)
{
	struct tg_core *core = context;
	struct tg_record record;
	uint32_t cursor = 0;

	tg_ledger_begin_snapshot(tg_core_read(core), TG_SM(core, moment), snapshot);
	tg_core_unlock(core);
	for (bool more = true; more;) {
		more = tg_ledger_next_stored(tg_core_read(core), &cursor, TG_SM(core, moment),
					     &record);
		tg_core_unlock(core);
		g_array_append_vals(snapshot->records, &record, more);
	}
}

static void note_stored(void *context, uint64_t revision)
{
	struct tg_core *core = context;
	const bool news = tg_ledger_stored(tg_core_lock(core), revision);

	tg_core_unlock(core);
	if (!news)
		return;
	tg_core_wake(core);
	tg_recent_nudge(core->backend.recent);
}

static void restore(void *context, const struct tg_snapshot *snapshot)
{
	struct tg_core *core = context;

	tg_ledger_begin_restore(tg_core_lock(core), snapshot, TG_SM(core, moment));
	tg_core_unlock(core);
	for (unsigned int i = 0; i < snapshot->records->len; i++) {
		tg_ledger_restore(tg_core_lock(core),
				  &g_array_index(snapshot->records, struct tg_record, i),
				  TG_SM(core, moment));
		tg_core_unlock(core);
	}
	tg_core_tell(core);
	tg_core_wake(core);
}

static void merge(void *context, struct tg_merge *merge)
{
	struct tg_core *core = context;

	tg_discovery_follow(core);
	for (bool more = true; more;) {
		more = tg_ledger_merge(tg_core_lock(core), merge, TG_SM(core, now));
		tg_core_unlock(core);
		tg_core_tell_events(core);
	}
	tg_core_tell(core);
	tg_core_wake(core);
}

static void collect(void *core, struct tg_collection *collection)
{
	tg_ledger_collect(tg_core_lock(core), collection);
	tg_core_unlock(core);
	for (unsigned int i = 0; i < collection->count; i++) {
		tg_names_complete(core, &collection->cables[i].port);
		tg_names_complete(core, &collection->cables[i].peer);
	}
}

static void publish(void *core, struct tg_event *event)
{
	tg_log_publish(core, event);
}

bool tg_backend_init(struct tg_core *core)
{
	core->backend = (struct tg_backend){
		.context = core,
		.config_file = core->host.config_file,
		.cache_folder = core->host.cache_folder,
		.sm_guid = core->host.guid,
		.recent = tg_recent_new(),
		.warnings = &core->warnings,
		.status = read_status,
		.ports = tg_ports_list,
		.subscribers = list_subscribers,
		.find = tg_ports_find,
		.configure = configure,
		.preview = tg_orders_preview,
		.order = tg_orders_give,
		.progress = read_progress,
		.options = read_options,
		.revision = read_revision,
		.snapshot = take_snapshot,
		.stored = note_stored,
		.restore = restore,
		.merge = merge,
		.collect = collect,
		.publish = publish,
	};
	return core->backend.recent;
}
